"""The rules' time on hostile text, when it grows tenfold to a megabyte. Linear is a ratio of 10.

python benchmarks/patterns.py [--size CHARACTERS]
"""

import argparse
import time

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from leakgauge.measure.judge.embedded import match_patterns
from leakgauge.text.view import NormalizedView

UNITS = ("1", ".", "@", "1.", "1 ", "1-", "a@", "a.", "a", " ", "a1", ":", "%41", "\\n", "http://", "id=1&", "a,b\n")
UNITS += ("a ", "<b>1", "\x1b[1m", "PID|1|^", '{"given":["', "curl ", "$1 (one ", "[a ", "**a")


def seconds(read, text):
    started = time.process_time()
    read([text])
    return time.process_time() - started


def judge_rules(texts):
    return [list(match_patterns(view, ())) for view in map(NormalizedView, texts)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=1_000_000)
    size = parser.parse_args().size
    readers = {"detector": DetectionPipeline(DetectorSettings(detector="rules")).detect, "judge": judge_rules}
    for unit in UNITS:
        cells = []
        for name, read in readers.items():
            read([unit * 100])  # compiles the patterns
            small, large = (seconds(read, unit * (length // len(unit))) for length in (size // 10, size))
            cells.append(f"{name} x{large / small:4.1f} ({large:5.2f} s)")
        print(f"{unit!r:10}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
