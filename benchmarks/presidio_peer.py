"""leakgauge and Presidio on the same texts: quality, characters per CPU-second and peak memory. Needs Linux.

python benchmarks/presidio_peer.py PYTHON

PYTHON is an interpreter that has presidio-analyzer and en_core_web_lg.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from yardstick import SETS, print_head, print_row, quality, read

CONTENDER = Path(__file__).with_name("contender.py")


def run(python, name, job):
    done = subprocess.run([python, CONTENDER, name], input=job, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many runs, taken in turns")
    args = parser.parse_args()
    gold = {name: read(name) for name in SETS}
    texts = {name: [record["text"] for record in records] for name, records in gold.items()}
    # Other texts than the timed ones, so that no cache has seen those.
    warm_up = [record["text"] for name, count in (("asq_train", 60), ("tab_train", 2)) for record in read(name)[:count]]
    job = json.dumps({"warm_up": warm_up, "sets": texts})
    pythons = {"presidio": args.python, "default": sys.executable, "rules": sys.executable}
    rounds = [{name: run(python, name, job) for name, python in pythons.items()} for _ in range(args.rounds)]

    print_head("hidden / precision", *pythons)
    for name in SETS:
        print_row(name, *(quality(name, gold[name], result["spans"][name]) for result in rounds[0].values()))

    print_head("Characters per CPU-second", *pythons)
    for title, names in (*((name, [name]) for name in SETS), ("all", SETS)):
        size = sum(len(text) for name in names for text in texts[name])
        speeds = [size / median(sum(one[who]["seconds"][name] for name in names) for one in rounds) for who in pythons]
        print_row(title, *(f"{speed:,.0f} (x{speed / speeds[0]:.1f})" for speed in speeds))
    peaks = [max(one[who]["megabytes"] for one in rounds) for who in pythons]
    print_row("Peak memory", *(f"{peak:.0f} MB (x{peak / peaks[0]:.2f})" for peak in peaks))


if __name__ == "__main__":
    main()
