"""Simulate reviews of finished runs, with gold as the reviewer. With --speed, time the page on a small and a large run.

A run must hold the records of its gold file, in the same order. A width is that at a planned size, over that of a
reading which stops at will after as many passages.
"""

import argparse
import json
import shutil
import statistics
import tempfile
import threading
import time
from itertools import cycle, islice
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from gold_sets import print_head, print_row

from leakgauge.formats.labelled import read_gold
from leakgauge.formats.values import json_line
from leakgauge.report.lines import read_lines
from leakgauge.report.places import masks_of
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.interval import count_leaks
from leakgauge.review.server import ReviewServer
from leakgauge.review.session import Session
from leakgauge.review.share import Hidden, Leaks


def copy_of(folder, target, lines=None):
    """Without its index, so that the run stays untouched and today's code draws from it."""
    (target / "private").mkdir(parents=True)
    shutil.copy(folder / "metrics.json", target)
    with (target / "private/records.jsonl").open("w", encoding="utf-8") as records:
        records.writelines(map(json_line, lines or read_lines(folder / "private/records.jsonl")))
    return target


def true_leaks(run, gold):
    """For each passage its length, and the gold spans that start in it and keep a letter or digit unmasked.

    Then the number of all gold spans that need masking.
    """
    starts, spans = {}, 0
    for line, record in zip(read_lines(run.records), read_gold(gold), strict=True):
        if line["text"] != record.text:
            raise SystemExit(f"Row {line['row']} of the run is not that of {gold}.")
        exposed = np.array([character.isalnum() for character in record.text])
        for mask in masks_of(line):
            exposed[mask.start : mask.end] = False
        leaks = (span for span in record.gold if span.needs_masking and exposed[span.start : span.end].any())
        starts[line["row"]] = [span.start for span in leaks]
        spans += sum(span.needs_masking for span in record.gold)
    located = map(run.index.locate, range(len(run.index)))
    rows = [(end - start, sum(start <= one < end for one in starts[line["row"]])) for line, start, end in located]
    return *np.array(rows, dtype=float).T, spans


def intervals(run, leaks, draws, look):
    """For each trial, the ends of the number of leaks and those of the hidden share."""
    count = count_leaks(run.index.population, run.index.weights[draws], leaks[draws], look)
    ends = np.floor(count.low + 1e-6), np.ceil(count.high - 1e-6)
    hidden = Hidden.of_run(run.index.summary, is_planned=bool(look))
    shares = [hidden.share(Leaks(*figures)).interval for figures in zip(count.estimate, *ends, strict=True)]
    return np.transpose(ends), np.array(shares)


def simulate(run, leaks, spans, size, trials):
    truths = leaks.sum(), 1 - leaks.sum() / spans
    draws = np.array([list(islice(run.index.random_order(seed), 3 * size)) for seed in range(trials)])
    planned, at_will = (intervals(run, leaks, draws[:, :size], look) for look in (1, 0))
    holds = (((ends[:, 0] <= true) & (true <= ends[:, 1])).mean() for ends, true in zip(planned, truths, strict=True))
    widths = (np.diff(ends).mean() / np.diff(other).mean() for ends, other in zip(planned, at_will, strict=True))
    low_ends = [intervals(run, leaks, draws[:, : look * size], look)[1][:, 0] for look in (1, 2, 3)]
    too_good = (np.array(low_ends) > truths[1]).any(0).mean()
    return *(f"{one:.3f}" for one in holds), *(f"{one:.2f}" for one in widths), f"{too_good:.3f}"


def met_in_first_fifth(run, lengths, leaks):
    order = np.fromiter(run.index.likeliest_first(), int)
    return leaks[order][lengths[order].cumsum() <= lengths.sum() / 5].sum()


def measure_quality(pairs, size, trials, scratch):
    heads = ("Leaks hold", "Share holds", "Leaks' width", "Share's width", "Too good at any of 3 looks", "First fifth")
    print_head("Set", "Passages", "Leaks", *heads)
    met = total = 0
    for number, (folder, gold) in enumerate(pairs):
        run = ReviewedRun(copy_of(folder, scratch / str(number)))
        lengths, leaks, spans = true_leaks(run, gold)
        here = met_in_first_fifth(run, lengths, leaks)
        figures = simulate(run, leaks, spans, min(size, len(leaks) - 1), trials)
        print_row(folder.name, len(leaks), int(leaks.sum()), *figures, f"{here / (leaks.sum() or np.nan):.2f}")
        met, total = met + here, total + leaks.sum()
    print(f"\nPooled, the first fifth of the text in fix mode meets {met:.0f} of {total:.0f} leaks.")


def time_page(folder):
    """Milliseconds from opening the run to its first passage, and the median for each next one."""
    opener, started = build_opener(ProxyHandler({})), time.perf_counter()
    with ReviewServer(Session(ReviewedRun(folder))) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def ask(action, **fields):
            request = Request(server.url + action, json.dumps(fields).encode(), {"Content-Type": "application/json"})
            return json.load(opener.open(request))["passage"]["number"]

        opener.open(server.url).read()
        ask("next", mode="measure")
        figures = [time.perf_counter() - started]
        for mode in ("measure", "fix"):
            passage, times = ask("next", mode=mode), []
            for _ in range(20):
                started = time.perf_counter()
                passage = ask("decide", mode=mode, passage=passage)
                times.append(time.perf_counter() - started)
            figures.append(statistics.median(times))
        server.shutdown()
    (folder / "private/review/decisions.jsonl").unlink()
    return [1000 * seconds for seconds in figures]


def measure_speed(folder, sizes, scratch):
    print_head("Records", "Index, with the run (s)", "Opening (ms)", "Next to measure (ms)", "Next to fix (ms)")
    for size in sizes:
        lines = islice(cycle(read_lines(folder / "private/records.jsonl")), size)
        copy = copy_of(folder, scratch / f"speed-{size}", (line | {"row": row} for row, line in enumerate(lines, 1)))
        started = time.perf_counter()
        ReviewedRun(copy)
        indexing = time.perf_counter() - started
        medians = np.median([time_page(copy) for _ in range(5)], axis=0)
        print_row(f"{size:,}", f"{indexing:.1f}", *(f"{one:.1f}" for one in medians))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", metavar="RUN=GOLD")
    parser.add_argument("-n", type=int, default=50, help="passages in a sample")
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--speed", type=Path, metavar="RUN", help="its records are repeated to each size")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 100_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if arguments.pairs:
            paths = [tuple(map(Path, pair.split("=", 1))) for pair in arguments.pairs]
            measure_quality(paths, arguments.n, arguments.trials, Path(temporary))
        if arguments.speed:
            measure_speed(arguments.speed, arguments.sizes, Path(temporary))
