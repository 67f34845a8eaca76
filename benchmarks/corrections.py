"""What each correction to the model's spans is worth: the detector with all of them, and with each switched off."""

import argparse
import json
from functools import cache
from pathlib import Path
from statistics import fmean

from calibration_cases import GoldText
from gold_sets import letters, print_head, print_row

from leakgauge.detect.classifier import load_classifier
from leakgauge.detect.corrections import CORRECTIONS
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from leakgauge.formats.labelled import read_gold


def remember_predictions(model):
    """The model reads each text once, however often its spans are corrected."""
    predict = cache(model.predict)
    model.predict = lambda texts, *settings: predict(tuple(texts), *settings)


def quality(detector, records):
    """`hidden` and `precision`."""
    hidden, right, masked = [], 0, 0
    for record, spans in zip(records, detector.detect([record.text for record in records]), strict=True):
        masks = letters(record.text, [(span.start, span.end, "") for span in spans])
        gold = [(span, letters(record.text, [(span.start, span.end, "")])) for span in record.gold]
        hidden += [inside <= masks for span, inside in gold if inside and span.needs_masking]
        right += len(masks & set().union(*(inside for _, inside in gold)))
        masked += len(masks)
    return fmean(hidden), right / masked


def failed_cases(detector, cases):
    failed = set()
    for case, spans in zip(cases, detector.detect([case["text"] for case in cases]), strict=True):
        text = case["text"]
        for span in reversed(spans):
            text = f"{text[: span.start]}[]{text[span.end :]}"
        if any(value in text for value in case["hide"]) or not all(value in text for value in case["keep"]):
            failed.add(case["id"])
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", type=GoldText.parse, help="PATH, or PATH=POLICY")
    parser.add_argument("--cases", nargs="*", type=Path, default=[], help="lines with id, text, hide and keep")
    parser.add_argument("--detector", default="default")
    args = parser.parse_args()
    remember_predictions(load_classifier(args.detector))
    sets = [(gold.policy, read_gold(gold.path)) for gold in args.gold]
    cases = [json.loads(line) for path in args.cases for line in path.read_bytes().splitlines()]

    def detector(policy="standard"):
        return DetectionPipeline(DetectorSettings(detector=args.detector, policy=policy))

    def measure():
        hidden, precision = zip(*(quality(detector(policy), records) for policy, records in sets), strict=True)
        return f"{fmean(hidden):.4f}", f"{fmean(precision):.4f}", failed_cases(detector(), cases)

    *figures, failing = measure()
    print_head("Switched off", "Mean hidden", "Mean precision", "Cases that then fail", "Cases that then pass")
    print_row("Nothing", *figures, "", "")
    for name, correction in list(CORRECTIONS.items()):
        CORRECTIONS[name] = correction._replace(apply=lambda view, spans, *matches: spans)
        *figures, failed = measure()
        CORRECTIONS[name] = correction
        print_row(name, *figures, ", ".join(sorted(failed - failing)), ", ".join(sorted(failing - failed)))


if __name__ == "__main__":
    main()
