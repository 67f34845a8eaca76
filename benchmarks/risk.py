"""What the readings of damage and risk add to a default run, and how peak memory grows with ten times the rows."""

import argparse
import csv
import sys
import time
from collections import defaultdict
from contextlib import redirect_stdout, suppress
from importlib import import_module
from multiprocessing import get_context

from faker import Faker
from harness import LEAKGAUGE, measure, workplace

TASKS = ("damage", "linkage", "group")
TABLE = ("--quasi-identifier", "ward", "--quasi-identifier", "age", "--sensitive-column", "outcome")
TABLE += ("--keep", "ward", "--keep", "age", "--keep", "outcome")


def write_notes(path, rows):
    fake = Faker(use_weighting=False)
    fake.seed_instance(rows)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["ward", "age", "outcome", "text"])
        for _ in range(rows):
            text = f"{fake.name()} wrote from {fake.email()} on {fake.date()}. {fake.sentence(16)}"
            writer.writerow([fake.random_int(1, 30), fake.random_int(18, 89), fake.random_int(1, 5), text])
    return path


def print_shares(arguments):
    """Runs the command in this process. Tasks overlap and wait for each other, so it counts their threads' CPU time."""
    import leakgauge.flows  # noqa: F401 (it sets Prefect up, and so comes first)
    from leakgauge.cli import main

    task_engine = import_module("prefect.task_engine")

    seconds, run_task = defaultdict(float), task_engine.run_task_sync

    def timed(task, *others, **named):
        started = time.thread_time()
        try:
            return run_task(task, *others, **named)
        finally:
            seconds[task.name] += time.thread_time() - started

    task_engine.run_task_sync, sys.argv[1:] = timed, arguments
    with suppress(SystemExit), redirect_stdout(None):
        main()
    if not all(seconds[name] for name in TASKS):
        raise SystemExit("The run did not reach all three tasks.")
    whole, added = time.process_time(), sum(seconds[name] for name in TASKS)
    print(f"a default run: {whole:.1f} CPU-seconds;", ", ".join(f"{name} {seconds[name]:.2f}" for name in TASKS))
    print(f"the readings add {added / (whole - added):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timed", type=int, default=5000, help="rows of the default run")
    parser.add_argument("--rows", type=int, default=100_000, help="rows of the larger run for memory; 0 skips it")
    given = parser.parse_args()
    with workplace() as folder:

        def arguments(rows):
            return ["run", str(write_notes(folder / f"{rows}.csv", rows)), "--out", str(folder / "out"), *TABLE]

        timed = get_context("spawn").Process(target=print_shares, args=[arguments(given.timed)])
        timed.start()
        timed.join()
        if given.rows:
            # The models' memory would hide any growth.
            light = ("--detector", "rules", "--judge-sample", 0.01)
            sizes = given.rows // 10, given.rows
            small, large = (measure(*LEAKGAUGE, *arguments(rows), *light)[1] for rows in sizes)
            print(f"peak memory x{large / small:.2f} ({small:.0f} MB to {large:.0f} MB)")
