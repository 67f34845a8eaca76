"""Peak memory when the rows from PostgreSQL or S3 grow tenfold, and the time of a night with 1% new rows.

It starts both servers itself, from the programs that `make test-live` uses. Every run has an empty cache, the rules as
its detector, and judges a sample.
"""

import argparse
import json
import os
import sys
from pathlib import Path

from faker import Faker
from harness import LEAKGAUGE, measure, workplace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.servers import Postgres, Seaweed, running


def rows(first, count):
    fake = Faker(use_weighting=False)
    fake.seed_instance(first + count)
    for number in range(first, first + count):
        yield number, f"{fake.first_name()} wrote from {fake.email()} on {fake.date()} about the {fake.word()} order."


def add_to_table(server, name, first, count):
    """Returns the arguments of a run."""
    server(f"CREATE TABLE IF NOT EXISTS {name} (id int PRIMARY KEY, text text)")
    with server.connect() as connection, connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
        for row in rows(first, count):
            copy.write_row(row)
    return f"sql:{name}", "--database-env", "DB", "--out-table", f"{name}_clean", "--out", name


def add_to_bucket(server, name, first, count):
    """Returns the arguments of a run."""
    with server.fs.open(f"data/{name}/{first}.jsonl", "w") as file:
        for number, text in rows(first, count):
            file.write(json.dumps({"id": number, "text": text}) + "\n")
    return f"s3://data/{name}/", "--out", f"s3://data/{name}_clean/"


def night(arguments, series, cache):
    options = ("--series", series, "--incremental", "--detector", "rules", "--judge-sample", 0.01)
    return measure(*LEAKGAUGE, "run", *arguments, *options, "--cache-dir", cache)


def compare(title, server, add, count):
    runs = {}
    for name, size in ((f"{title.lower()}_small", count // 10), (f"{title.lower()}_large", count)):
        runs[size] = night(add(server, name, 0, size), name, f"cache/{name}")
        print(f"{title}, {size:>7,} rows: {runs[size][0]:.1f} s, {runs[size][1]:.0f} MB", flush=True)
    seconds, megabytes = night(add(server, name, count, count // 100), name, f"cache/{name}_again")
    print(f"{title}, {count // 100:>7,} more: {seconds:.1f} s, {megabytes:.0f} MB")
    memory, time = runs[count][1] / runs[count // 10][1], seconds / runs[count][0]
    print(f"{title}: peak memory x{memory:.2f}; the night with 1% new rows takes {time:.2f} of the first", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=60_000, help="in the larger run")
    parser.add_argument("--only", choices=("PostgreSQL", "S3"))
    given = parser.parse_args()
    with workplace() as folder:
        os.chdir(folder)
        for title, kind, add in (("PostgreSQL", Postgres, add_to_table), ("S3", Seaweed, add_to_bucket)):
            if given.only in (None, title):
                with running(kind) as server:
                    compare(title, server, add, given.rows)
