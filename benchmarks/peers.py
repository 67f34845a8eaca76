"""leakgauge and its peers on the same texts: leaks, damage, characters per CPU-second and peak memory. Needs Linux."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from gold_sets import GOLD_HELP, GoldSet, print_head, print_row, write_spans

CONTENDER = Path(__file__).with_name("contender.py")


def run(python, name, job):
    done = subprocess.run([python, CONTENDER, name], input=job, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def print_costs(sets, contenders, rounds):
    print_head("Characters per CPU-second", *contenders)
    for title, group in (*((gold.name, [gold]) for gold in sets), ("all", sets)):
        size = sum(len(text) for gold in group for text in gold.texts)
        speeds = [
            size / median(sum(one[who]["seconds"][gold.name] for gold in group) for one in rounds) for who in contenders
        ]
        print_row(title, *(f"{speed:,.0f} (x{speed / speeds[0]:.1f})" for speed in speeds))
    peaks = [max(one[who]["megabytes"] for one in rounds) for who in contenders]
    print_row("Peak memory", *(f"{peak:.0f} MB (x{peak / peaks[0]:.2f})" for peak in peaks))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has presidio-analyzer and en_core_web_lg")
    parser.add_argument("gold", nargs="+", help=GOLD_HELP)
    parser.add_argument("--privacy-filter", metavar="PYTHON", help="also run openai/privacy-filter (2.8 GB), in torch")
    parser.add_argument("--warm-up", default="sample", help="a gold file that is not timed, so that no cache helps")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many runs, taken in turns")
    parser.add_argument("--save-spans", type=Path, metavar="FOLDER", help="keep Presidio's, for quality.py --audit")
    args = parser.parse_args()
    sets = [GoldSet(argument) for argument in args.gold]
    texts = {gold.name: gold.texts for gold in sets}
    if len(texts) < len(sets):
        parser.error("two gold files have the same name")
    job = json.dumps({"warm_up": GoldSet(args.warm_up).texts, "sets": texts})
    pythons = {"presidio": args.python} | ({"privacy-filter": args.privacy_filter} if args.privacy_filter else {})
    pythons |= dict.fromkeys(("default", "direct", "rules", "judged"), sys.executable)
    rounds = [{name: run(python, name, job) for name, python in pythons.items()} for _ in range(args.rounds)]

    print_head("hidden / precision", *pythons)
    for gold in sets:
        print_row(gold.name, *(gold.quality(result["spans"][gold.name]) for result in rounds[0].values()))
    print_head("masked / changed / spared", *pythons)
    for gold in sets:
        print_row(gold.name, *(gold.damage(result["spans"][gold.name]) for result in rounds[0].values()))
    print_costs(sets, pythons, rounds)
    if args.save_spans:
        args.save_spans.mkdir(parents=True, exist_ok=True)
        for name, found in rounds[0]["presidio"]["spans"].items():
            write_spans(args.save_spans / f"{name}.jsonl", found)


if __name__ == "__main__":
    main()
