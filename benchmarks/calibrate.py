"""Fits the estimate's calibration, and measures it on each set with a calibration that never saw that set."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from calibration_cases import Case, GoldText, read_cases
from gold_sets import print_head, print_row, share
from scipy.optimize import least_squares
from sklearn.linear_model import LogisticRegression

from leakgauge.measure.calibration import CALIBRATION_FILE, PARTS, Calibration, Correction, LeakRate, Margin
from leakgauge.measure.figures.estimator import angle, model_tally, sampling_error

GROUPS = {"all": PARTS, "direct": ("direct",), "indirect": ("indirect",)}
MAIN_OUTPUTS = ("default", "rules", "Presidio")
FEWEST_SPANS = 30
COVERED_BELOW, COVERED_ABOVE = 0.975, 0.95
"""An estimate that reads high lets a gate pass wrongly, so the lower end has to hold more often."""
LEAST_BELOW_OWN_STRICT = 0.23
"""On biographies that no calibration had seen, an estimate of .94 stood against gold of .79. This is that angle."""


def fit_weights(cases, *, joint):
    """Every case weighs the same, however many doubts it has. The judge's own weights learn from all of them."""
    rows, outcomes, weights = [], [], []
    for case in cases:
        if (
            case.doubts
            and case.output != "rules, repaired"
            and (case.doubts[0].signals.detector is not None or not joint)
        ):
            rows += [(one.signals if joint else one.signals._replace(detector=None)).features() for one in case.doubts]
            outcomes += [one.is_leak for one in case.doubts]
            weights += [(300 / len(case.doubts)) ** 0.5] * len(case.doubts)
    fitted = LogisticRegression(fit_intercept=False, max_iter=500).fit(rows, outcomes, sample_weight=weights)
    return [round(weight, 4) for weight in fitted.coef_[0].tolist()]


def fit_rate(cases, part, calibration):
    usable = [(case.sums(calibration), case.truth((part,))) for case in cases if case.spans((part,)) >= FEWEST_SPANS]

    def errors(values):
        trial = calibration.model_copy(update={"rates": {part: LeakRate(scale=values[0], unseen=values[1])}})
        return [angle(model_tally(sums, (part,), trial).share) - angle(truth) for sums, truth in usable]

    scale, unseen = least_squares(errors, [1, 0.02], bounds=([0.3, 0.002], [3, 0.3]), loss="soft_l1", f_scale=0.05).x
    return LeakRate(scale=round(scale, 4), unseen=round(unseen, 4))


def fit_rates(cases, calibration):
    return {part: fit_rate(cases, part, calibration) for part in PARTS}


def fit(cases):
    """With no margins yet."""
    weights = {"judge_weights": fit_weights(cases, joint=False), "joint_weights": fit_weights(cases, joint=True)}
    unfitted = Correction(rates={}, margins={})
    calibration = Calibration(**weights, **dict(unfitted), own_strict=unfitted, faint_share=1)
    rates = fit_rates([case for case in cases if not case.is_own_strict], calibration)
    own_rates = fit_rates([case for case in cases if case.is_own_strict], calibration)
    calibration = calibration.model_copy(update={"rates": rates, "own_strict": Correction(rates=own_rates, margins={})})
    faint = (case.sums(calibration)["faint"] / case.tally(PARTS, calibration).total for case in cases)
    return calibration.model_copy(update={"faint_share": round(max(faint), 4)})


def fit_margin(held_out, parts, least_below=0.0):
    """The least margins with which the interval's ends hold, and never a narrower one below than above."""
    needed = [0.0]
    for case, calibration in held_out:
        if case.spans(parts) >= FEWEST_SPANS:
            tally = case.tally(parts, calibration)
            error = angle(tally.share) - angle(case.truth(parts))
            needed.append(np.sign(error) * max(error**2 - sampling_error(tally.total) ** 2, 0) ** 0.5)
    above = float(np.quantile(np.negative(needed), COVERED_ABOVE, method="higher"))
    below = max(float(np.quantile(needed, COVERED_BELOW, method="higher")), above, least_below)
    return Margin(round(below + 0.0001, 4), round(above + 0.0001, 4))


class Fitter:
    def __init__(self, cases, measured_only):
        self._cases, self._measured_only, self._fitted = cases, measured_only, {}

    def without(self, *sets):
        """Each margin comes from sets that were left out in their turn."""
        held_out = [(case, self._fit({*sets, case.set})) for case in self._cases if case.set not in sets]
        own = [pair for pair in held_out if pair[0].is_own_strict]
        others = [pair for pair in held_out if not pair[0].is_own_strict]
        fitted = self._fit(set(sets))
        margins = {name: fit_margin(others, parts) for name, parts in GROUPS.items()}
        own_margins = {name: fit_margin(own, parts, LEAST_BELOW_OWN_STRICT) for name, parts in GROUPS.items()}
        own_strict = Correction(rates=fitted.own_strict.rates, margins=own_margins)
        return fitted.model_copy(update={"margins": margins, "own_strict": own_strict})

    def _fit(self, left_out):
        key = frozenset(left_out | self._measured_only)
        if key not in self._fitted:
            self._fitted[key] = fit([case for case in self._cases if case.set not in key])
        return self._fitted[key]


def print_estimates(cases, calibrations):
    print_head("Set", "Output", "True hidden", "Estimate", "Interval")
    results = defaultdict(list)
    for case in cases:
        estimate = case.estimate(calibrations[case.set])
        if estimate.hidden is None:
            print_row(case.set, case.output, share(case.truth(PARTS)), "null", estimate.reason)
            continue
        print_row(
            case.set,
            case.output,
            *map(share, (case.truth(PARTS), estimate.hidden)),
            " to ".join(map(share, estimate.interval)),
        )
        for name, parts in GROUPS.items():
            found = estimate if name == "all" else getattr(estimate, name)
            if case.spans(parts) >= FEWEST_SPANS and found.hidden is not None:
                truth, (low, high) = case.truth(parts), found.interval
                outputs = "default, rules, Presidio" if case.output in MAIN_OUTPUTS else case.output
                results[outputs, name].append((abs(found.hidden - truth), low <= truth <= high, high - low))
    print_head("Outputs", "Identifiers", "Mean error", "Worst error", "Intervals that hold the truth", "Mean width")
    for names, rows in results.items():
        errors, held, widths = np.array(rows).T
        print_row(
            *names, share(errors.mean()), share(errors.max()), f"{held.sum():.0f} of {len(held)}", share(widths.mean())
        )


def print_reliability(cases, calibrations):
    pairs = [(calibrations[case.set].probability(one.signals), one.is_leak) for case in cases for one in case.doubts]
    stated, leaks = np.array(pairs).T
    print_head("Probability", "Places", "Mean stated", "Really leaks")
    for low, high in ((0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 0.8), (0.8, 1)):
        if (inside := (low < stated) & (stated <= high)).any():
            print_row(f"{low} to {high}", inside.sum(), share(stated[inside].mean()), share(leaks[inside].mean()))


def print_flags(cases):
    print_head("Output", "Leaks", "leaks_found", "flag_precision")
    for output in dict.fromkeys(case.output for case in cases):
        leaks, found, flags, right = np.sum([case.flags for case in cases if case.output == output], axis=0)
        print_row(output, leaks, share(found / leaks if leaks else None), share(right / flags if flags else None))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", type=GoldText.parse, help="PATH, or PATH=POLICY; at least four sets")
    parser.add_argument(
        "--peer", type=Path, required=True, help="Presidio's spans: a folder with NAME.jsonl for each set"
    )
    parser.add_argument("--other", type=Path, help="a further tool's spans, to calibrate on")
    parser.add_argument("--measure-only", nargs="*", default=[], metavar="NAME", help="sets that are never fitted on")
    parser.add_argument("--write", action="store_true", help="replace the bundled calibration")
    args = parser.parse_args()
    cases: list[Case] = [case for gold in args.gold for case in read_cases(gold, args.peer, args.other)]
    fitter = Fitter(cases, set(args.measure_only))
    calibrations = {gold.name: fitter.without(gold.name) for gold in args.gold}
    print_estimates(cases, calibrations)
    print_reliability(cases, calibrations)
    print_flags(cases)
    if args.write:
        CALIBRATION_FILE.write_text(fitter.without().model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
