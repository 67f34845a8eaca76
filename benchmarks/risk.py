"""What the readings of damage and risk add to a default run, and how peak memory grows with ten times the rows."""

import argparse
import csv
import time
from collections import Counter
from itertools import count

from faker import Faker
from harness import LEAKGAUGE, measure, workplace

TASKS = ("damage", "linkage", "group")
TABLE = ("--quasi-identifier", "ward", "--quasi-identifier", "age", "--sensitive-column", "outcome")
TABLE += ("--keep", "ward", "--keep", "age", "--keep", "outcome")
_PAGE = 200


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


def seconds_by_task():
    """By Prefect's records. A task's time includes its waiting for a core, so the share errs on the high side."""
    from prefect import get_client
    from prefect.context import SettingsContext, get_settings_context
    from prefect.settings import Settings

    time.sleep(5)  # the server writes them a moment after the run
    seconds = Counter()
    with (
        SettingsContext(profile=get_settings_context().profile, settings=Settings()),
        get_client(sync_client=True) as client,
    ):
        for offset in count(0, _PAGE):
            if not (runs := client.read_task_runs(limit=_PAGE, offset=offset)):
                break
            for run in runs:
                seconds[run.name.rpartition("-")[0]] += run.total_run_time.total_seconds()
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timed", type=int, default=5000, help="rows of the default run")
    parser.add_argument("--rows", type=int, default=100_000, help="rows of the larger run for memory; 0 skips it")
    given = parser.parse_args()
    with workplace() as folder:

        def run(rows, *options):
            return measure(
                *LEAKGAUGE, "run", write_notes(folder / f"{rows}.csv", rows), "--out", folder / "out", *options
            )

        whole, _ = run(given.timed, *TABLE)
        seconds = seconds_by_task()
        if not seconds["linkage"]:
            raise SystemExit("Prefect has no record of the linkage task.")
        added = sum(seconds[name] for name in TASKS)
        print(f"a default run: {whole:.1f} s;", ", ".join(f"{name} {seconds[name]:.2f} s" for name in TASKS))
        print(f"the readings add {added / (whole - added):.1%}")
        if given.rows:
            # The models' memory would hide any growth.
            light = (*TABLE, "--detector", "rules", "--judge-sample", 0.01)
            small, large = (run(rows, *light)[1] for rows in (given.rows // 10, given.rows))
            print(f"peak memory x{large / small:.2f} ({small:.0f} MB to {large:.0f} MB)")
