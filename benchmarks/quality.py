"""The detector in each letter case and on the reported faults, and the embedded judge on our output and Presidio's.

python benchmarks/quality.py [--detector NAME] [--no-judge]
"""

import argparse

from yardstick import SETS, measure, measure_judge, predictions, print_head, print_row, quality, read

from leakgauge.config.detection import DetectorSettings
from leakgauge.core.overlaps import resolve_overlaps
from leakgauge.core.records import Span
from leakgauge.steps.detect import build_detector
from leakgauge.steps.filter import measure_coverage
from leakgauge.steps.judge.embedded import EmbeddedJudge

FULLY_LABELLED = [name for name, only in SETS.items() if not only]


def recased(text, change):
    """Letters that would become two stay as they are, so that the gold offsets hold."""
    return "".join(changed if len(changed := change(letter)) == 1 else letter for letter in text)


def offsets(found):
    return [[(span.start, span.end) for span in spans] for spans in found]


def letter_case(detector):
    print_head("hidden / precision", "As written", "Lower case", "Capitals")
    for name in SETS:
        gold = read(name)
        variants = ([recased(record["text"], change) for record in gold] for change in (str, str.lower, str.upper))
        print_row(name, *(quality(name, gold, offsets(detector.detect(texts))) for texts in variants))


def reported_faults(detector):
    cases = read("detection", "cases")
    failed = []
    for case, spans in zip(cases, detector.detect([case["text"] for case in cases]), strict=True):
        text = case["text"]
        for span in reversed(spans):
            text = f"{text[: span.start]}[]{text[span.end :]}"
        if any(value in text for value in case["hide"]) or not all(value in text for value in case["keep"]):
            failed.append(case["id"])
    print(f"\nCases passed: {len(cases) - len(failed)} of {len(cases)}", *failed)


def presidio_spans(name, gold):
    by_id = {record["id"]: record["spans"] for record in read(name, "peer/presidio")}
    return [resolve_overlaps(Span(one["start"], one["end"], one["label"]) for one in by_id[r["id"]]) for r in gold]


def judged(title, judge, spans_of):
    print_head(title, "Leaks", "leaks_found", "flag_precision", "verified_coverage", "True hidden")
    pooled = [], [], []
    for name in FULLY_LABELLED:
        gold = read(name)
        texts, found = [record["text"] for record in gold], spans_of(name, gold)
        coverages = [measure_coverage(*one) for one in zip(texts, found, judge.find(texts), strict=True)]
        gold = [record | {"id": f"{name}/{record['id']}"} for record in gold]
        predicted = predictions(gold, offsets(found))
        for record, coverage in zip(predicted, coverages, strict=True):
            record["leaked_entities"] = [
                {"occurrences": [{"start": start, "end": end} for start, end in leak.occurrences]}
                for leak in coverage.leaks
            ]
        print_judge(name, gold, predicted, coverages)
        for whole, part in zip(pooled, (gold, predicted, coverages), strict=True):
            whole += part
    print_judge("pooled", *pooled)


def print_judge(name, gold, predicted, coverages):
    figures = measure_judge(gold, predicted)
    covered, leaked = sum(one.n_covered for one in coverages), sum(len(one.leaks) for one in coverages)
    shares = figures["leaks_found"], figures["flag_precision"], covered / (covered + leaked)
    print_row(name, figures["leaks"], *(f"{share:.3f}" for share in (*shares, measure(gold, predicted)["hidden"])))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--detector", default="default")
    parser.add_argument("--no-judge", action="store_true")
    args = parser.parse_args()
    detector = build_detector(DetectorSettings(detector=args.detector))
    letter_case(detector)
    reported_faults(detector)
    if not args.no_judge:
        judge = EmbeddedJudge(detector=args.detector)
        judged("On our output", judge, lambda _, gold: detector.detect([record["text"] for record in gold]))
        judged("Audit of Presidio", EmbeddedJudge(audit=True), presidio_spans)


if __name__ == "__main__":
    main()
