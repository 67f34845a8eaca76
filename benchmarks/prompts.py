"""The CPU time of `Anonymizer.run` on one short prompt, beside that of Presidio's `analyze`. Needs Linux."""

import argparse
import json
import sys
from statistics import median

from gold_sets import GOLD_HELP, GoldSet, print_head, print_row
from peers import run

LENGTH = 200


def prompts_of(texts, most):
    return [text[at : at + LENGTH] for text in texts for at in range(0, len(text) - LENGTH + 1, LENGTH)][:most]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has presidio-analyzer and en_core_web_lg")
    parser.add_argument("gold", nargs="+", help=GOLD_HELP)
    parser.add_argument("--prompts", type=int, default=200, help="of each set, cut from its texts")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many runs, taken in turns")
    args = parser.parse_args()
    sets = {gold.name: prompts_of(gold.texts, args.prompts) for gold in map(GoldSet, args.gold)}
    job = json.dumps({"warm_up": GoldSet("sample").texts, "sets": sets})
    pythons = {"presidio, one by one": args.python, "run, one by one": sys.executable}
    rounds = [{name: run(python, name, job) for name, python in pythons.items()} for _ in range(args.rounds)]

    print_head("Milliseconds of CPU for a prompt", *pythons)
    for name, prompts in sets.items():
        costs = [1000 * median(one[who]["seconds"][name] for one in rounds) / len(prompts) for who in pythons]
        print_row(name, *(f"{cost:.1f} (x{cost / costs[0]:.2f})" for cost in costs))


if __name__ == "__main__":
    main()
