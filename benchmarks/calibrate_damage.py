"""Fits the estimate of the masking's precision, and measures it on each set with weights that never saw that set."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from calibration_cases import GoldText, read_spans
from gold_sets import print_head, print_row, share
from sklearn.linear_model import LogisticRegression

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.formats.labelled import read_gold
from leakgauge.measure.damage import CALIBRATION_FILE, DamageCalibration, count_letters, read_signals, weigh_masks
from leakgauge.measure.figures.masking import Masking, with_precision
from leakgauge.model.outcomes import Detection, Outcome
from leakgauge.pipeline.components import bundled_judge
from leakgauge.settings import AnonymizerConfig

MAIN_OUTPUTS = ("default", "Presidio")
COVERED = 0.95
MOST_MASKS = 300
"""A case with more masks weighs no more."""


class Case(NamedTuple):
    set: str
    output: str
    is_of_people: bool
    signals: list
    letters: np.ndarray
    needed: np.ndarray
    """By the gold, the share of each mask."""

    @property
    def truth(self):
        return self.needed @ self.letters / self.letters.sum()

    @property
    def are_technical(self):
        return np.array([one.record.is_technical for one in self.signals])

    @property
    def is_prose_of_people(self):
        return self.is_of_people and self.are_technical @ self.letters < self.letters.sum() / 2

    @property
    def weights(self):
        return self.letters / self.letters.sum() * min(len(self.letters), MOST_MASKS)

    def estimate(self, calibration):
        """As a run makes it."""
        needed = np.array([calibration.probability(one) for one in self.signals]) * self.letters
        rows = [
            {
                "technical": int(flag),
                "masks": sum(chosen),
                "letters": self.letters @ chosen,
                "needed": round(needed @ chosen),
            }
            for flag in (False, True)
            for chosen in [self.are_technical == flag]
            if chosen.any()
        ]
        return with_precision(
            Masking(share=1), pd.DataFrame(rows).assign(key=0, label="any", by_gold=0), 0, calibration
        )


def read_cases(gold, folders):
    documents, settings = read_gold(gold.path), AnonymizerConfig(policy=gold.policy)
    texts = [document.text for document in documents]
    judged = bundled_judge(settings, None, auditing=True).judge.extract(texts)
    by_rules = DetectionPipeline(AnonymizerConfig(policy=gold.policy, detector="rules")).detect(texts)
    outputs = {
        "default": [Detection(*found) for found in DetectionPipeline(settings).examine(texts)],
        "rules": list(map(Detection, by_rules)),
    }
    for output, folder in folders.items():
        if folder and (path := folder / gold.path.name).exists():
            outputs[output] = list(map(Detection, read_spans(path, documents)))
    is_of_people = any(span.needs_masking for document in documents for span in document.gold)
    for output, detections in outputs.items():
        signals, needed = [], []
        for document, detection, judgement in zip(documents, detections, judged, strict=True):
            outcome = Outcome(document, detection, judgement=replace(judgement, second_opinion=output in folders))
            masks = weigh_masks(outcome).masks
            signals += read_signals(outcome, masks)
            needed += [mask.score for mask in masks]
        if signals:
            letters = np.array([count_letters(one.value) for one in signals])
            yield Case(gold.name, output, is_of_people, signals, letters, np.array(needed))


def regress(features, shares, weights, strength):
    both = np.concatenate([weights * shares, weights * (1 - shares)])
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=500)
    fitted = model.fit(features * 2, [1] * len(features) + [0] * len(features), both)
    return [round(weight, 4) for weight in fitted.coef_[0].tolist()]


def fit(cases):
    """With no margins yet."""
    of_people = [case for case in cases if case.is_of_people]
    return DamageCalibration(
        of_people=regress(
            [one.of_people() for case in cases for one in case.signals],
            np.array([case.is_of_people for case in cases for _ in case.signals], dtype=float),
            np.concatenate([case.weights for case in cases]),
            strength=1,
        ),
        of_need=regress(
            [one.of_need() for case in of_people for one in case.signals],
            np.concatenate([case.needed for case in of_people]),
            np.concatenate([case.weights for case in of_people]),
            strength=0.3,
        ),
        margin=0,
        technical_margin=0,
    )


def with_margins(calibration, errors):
    """From the errors that each case had with weights that were fitted without its set."""
    margin, technical = (
        round(float(np.quantile([error for case, error in errors if case.is_prose_of_people == flag], COVERED)), 4)
        for flag in (True, False)
    )
    return calibration.model_copy(update={"margin": margin, "technical_margin": technical})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", type=GoldText.parse, help="PATH, or PATH=POLICY")
    parser.add_argument("--peer", type=Path, required=True, help="Presidio's spans: NAME.jsonl for each set")
    parser.add_argument("--other", type=Path, help="a further tool's spans, to calibrate on")
    parser.add_argument("--measure-only", nargs="*", default=[], metavar="NAME", help="sets that are never fitted on")
    parser.add_argument("--write", action="store_true", help="replace the bundled calibration")
    args = parser.parse_args()
    cases = [case for gold in args.gold for case in read_cases(gold, {"Presidio": args.peer, "other": args.other})]
    usable = [case for case in cases if case.set not in args.measure_only]
    without = {gold.name: fit([case for case in usable if case.set != gold.name]) for gold in args.gold}
    errors = [(case, abs(case.estimate(without[case.set]).precision - case.truth)) for case in cases]

    print_head("Set", "Output", "True precision", "Estimate", "Interval")
    results = {True: [], False: []}
    for case in cases:
        found = case.estimate(with_margins(without[case.set], [pair for pair in errors if pair[0].set != case.set]))
        low, high = found.interval
        print_row(case.set, case.output, share(case.truth), share(found.precision), f"{share(low)} to {share(high)}")
        results[case.output in MAIN_OUTPUTS].append((abs(found.precision - case.truth), low <= case.truth <= high))
    print_head("Outputs", "Mean error", "Worst error", "Intervals that hold the truth")
    for is_main, rows in results.items():
        off, held = np.array(rows).T
        outputs = ", ".join(MAIN_OUTPUTS) if is_main else "the others"
        print_row(outputs, share(off.mean()), share(off.max()), f"{held.sum():.0f} of {len(held)}")
    if args.write:
        calibration = with_margins(fit(usable), errors)
        CALIBRATION_FILE.write_text(calibration.model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
