"""`leakgauge mask` beside the Python API: the time to a first result, the speed on a large log, and peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from gold_sets import GOLD_HELP, GoldSet
from harness import LEAKGAUGE

MASK = [*LEAKGAUGE, "mask"]
API = [
    sys.executable,
    "-c",
    "import sys; from leakgauge import Anonymizer; "
    "print(*(one.anonymized_text for one in Anonymizer().run(sys.stdin.read().splitlines()).outcomes), sep='\\n')",
]


def measure(command, path):
    """The seconds to the first line and to the last, and the peak megabytes."""
    started = time.perf_counter()
    with path.open() as lines:
        process = subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    process.stdout.readline()
    first = time.perf_counter() - started
    while process.stdout.read(2**16):
        pass
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The command ended with status {os.waitstatus_to_exitcode(status)}.")
    return first, time.perf_counter() - started, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", help=GOLD_HELP)
    parser.add_argument("--lines", type=int, default=10_000, help="its lines are repeated to so many")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many runs, taken in turns")
    args = parser.parse_args()
    lines = [line for text in GoldSet(args.gold).texts for line in text.splitlines()]
    with tempfile.TemporaryDirectory() as folder:

        def log(size):
            path = Path(folder, f"{size}.log")
            path.write_text("".join(f"{line}\n" for line in islice(cycle(lines), size)), encoding="utf-8")
            return path

        runs = (API, log(1)), (API, log(args.lines)), (MASK, log(args.lines))
        rounds = [[measure(*run) for run in runs] for _ in range(args.rounds)]
        start, bulk, piped = ([*map(median, zip(*one, strict=True))] for one in zip(*rounds, strict=True))
        # The models' memory would hide any growth.
        small, large = (measure([*MASK, "--detector", "rules"], log(args.lines * n))[2] for n in (1, 10))
    print(f"first line: {piped[0]:.2f} s, x{piped[0] / start[0]:.2f} of the API's start")
    print(f"bulk: {args.lines / piped[1]:.0f} lines a second, x{bulk[1] / piped[1]:.2f} of the API's")
    print(f"peak memory with ten times the lines: x{large / small:.2f} ({small:.0f} MB to {large:.0f} MB)")


if __name__ == "__main__":
    main()
