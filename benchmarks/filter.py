"""The filter's time on repetitive values, when the record and the value grow tenfold. Linear is a ratio of 10."""

import argparse
import time

from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.model.outcomes import Candidate
from leakgauge.model.spans import Span


def one_long_value(size):
    text = "0 " * size * 10
    return text, [Span(at, at + 1, "identifier") for at in range(0, len(text), 4)], ["0 " * size]


def many_values(size):
    values = [f"{number:07}" for number in range(size * 2)]
    return " ".join(values), [Span(at, at + 7, "identifier") for at in range(0, size * 16, 16)], values


def seconds(text, spans, values, matching):
    candidates = [Candidate(value, "identifier") for value in values]
    started = time.process_time()
    measure_coverage(text, spans, candidates, matching)
    return time.process_time() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000, help="repetitions in the larger value")
    largest = parser.parse_args().size
    for shape in (one_long_value, many_values):
        for matching in ("position", "value"):
            small, large = (min(seconds(*shape(size), matching) for _ in range(3)) for size in (largest // 10, largest))
            print(f"{shape.__name__:15} {matching:9} x{large / small:.1f}  ({large:.2f} s)")
