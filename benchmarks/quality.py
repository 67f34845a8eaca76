"""The detector in each letter case, and the embedded judge on our output and on another tool's."""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path

from gold_sets import GOLD_HELP, GoldSet, print_head, print_row, share
from harness import LEAKGAUGE, workplace

from leakgauge import Anonymizer, AnonymizerConfig

JUDGE_SHARES = {
    "leaks_found": ("found", "leaks"),
    "flag_precision": ("right", "flags"),
    "verified_coverage": ("covered", "values"),
    "True hidden": ("hidden", "spans"),
}


def recased(text, change):
    """Letters that would become two stay as they are, so that the gold offsets hold."""
    return "".join(changed if len(changed := change(letter)) == 1 else letter for letter in text)


def print_letter_cases(anonymizer, sets):
    def quality(gold, change):
        found = anonymizer.detect([recased(text, change) for text in gold.texts])
        return gold.quality([[(span.start, span.end, span.label) for span in spans] for spans in found])

    print_head("hidden / precision", "As written", "Lower case", "Capitals")
    for gold in sets:
        print_row(gold.name, *(quality(gold, change) for change in (str, str.lower, str.upper)))


def judge_counts(metrics):
    """The counts behind a run's shares, which can be added up over sets."""
    if metrics["records"]["judged"] < metrics["records"]["total"]:
        raise SystemExit("Some records failed or went unjudged, so the figures would not be those of the set.")
    judge, values, spans = metrics["judge_quality"], metrics["coverage"]["counts"], metrics["scores"]["gold_spans"]
    return Counter(
        leaks=judge["leaks"],
        found=round(judge["leaks"] * (judge["leaks_found"] or 0)),
        flags=judge["flags"],
        right=round(judge["flags"] * (judge["flag_precision"] or 0)),
        values=values["covered"] + values["leaked"],
        covered=values["covered"],
        spans=spans,
        hidden=spans - judge["leaks"],
    )


def print_judge(title, sets, metrics_of):
    print_head(title, "Leaks", *JUDGE_SHARES)
    rows = [(gold.name, judge_counts(metrics_of(gold))) for gold in sets]
    for name, counts in (*rows, ("pooled", sum((counts for _, counts in rows), Counter()))):
        shares = (counts[part] / counts[whole] if counts[whole] else None for part, whole in JUDGE_SHARES.values())
        print_row(name, counts["leaks"], *map(share, shares))


def audit(gold, spans_folder, out):
    command = [*LEAKGAUGE, "audit", gold.path, "--spans", spans_folder / f"{gold.name}.jsonl", "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return json.loads((out / "metrics.json").read_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="*", help=f"{GOLD_HELP}. By default, the bundled sample")
    parser.add_argument("--detector", default="default")
    parser.add_argument("--no-judge", action="store_true")
    parser.add_argument("--audit", type=Path, metavar="FOLDER", help="another tool's spans: NAME.jsonl for each set")
    args = parser.parse_args()
    sets = [GoldSet(argument) for argument in args.gold or ["sample"]]
    anonymizer = Anonymizer(AnonymizerConfig(detector=args.detector))
    print_letter_cases(anonymizer, sets)

    # Where the gold leaves a kind of value out, a right flag would count as wrong.
    fully_labelled = [gold for gold in sets if not gold.only]
    if not args.no_judge:
        print_judge(
            "On our output", fully_labelled, lambda gold: anonymizer.evaluate(anonymizer.run(gold.path)).metrics
        )
    if args.audit:
        with workplace() as folder:
            print_judge("On the other tool's", fully_labelled, lambda gold: audit(gold, args.audit, folder / "out"))


if __name__ == "__main__":
    main()
