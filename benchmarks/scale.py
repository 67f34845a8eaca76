"""Time and peak memory of `leakgauge run` when short records grow tenfold, with rules and a judged sample."""

import argparse
import csv
import json

from faker import Faker
from harness import LEAKGAUGE, measure, workplace

TYPES = {"customer": "customer_id", "name": "person", "mail": "email", "born": "date_of_birth"}


def write_records(path, count):
    fake = Faker(use_weighting=False)
    fake.seed_instance(count)
    with path.open("w") as file:
        for _ in range(count):
            text = f"{fake.first_name()} wrote from {fake.email()} on {fake.date()} about the {fake.word()} order."
            print(json.dumps({"text": text}), file=file)
    return path, ()


def write_tickets(path, count):
    """Each of a tenth as many customers has ten tickets, spread over the file."""
    fake = Faker(use_weighting=False)
    fake.seed_instance(count)
    customers = [(f"K-{number:06}", fake.name(), fake.email(), fake.date()) for number in range(count // 10)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*TYPES, "text"])
        for customer in customers * 10:
            writer.writerow([*customer, f"{customer[1]} wrote on {fake.date()} about the {fake.word()} order."])
    flags = [word for name, label in TYPES.items() for word in ("--column", f"{name}={label}")]
    return path, (*flags, "--subject-column", "customer")


def write_stays(path, count):
    """A table without text. Birth dates make nearly every row a group, which takes the most memory."""
    fake = Faker(use_weighting=False)
    fake.seed_instance(count)
    columns = ("ward", "age", "born", "diagnosis")
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for _ in range(count):
            writer.writerow([fake.random_int(1, 40), fake.random_int(18, 95), fake.date(), fake.random_int(1, 200)])
    flags = [word for name in columns for word in ("--keep", name)]
    flags += [word for name in columns[:-1] for word in ("--quasi-identifier", name)]
    return path, (*flags, "--sensitive-column", columns[-1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000, help="in the larger run")
    parser.add_argument("--subjects", action="store_true", help="a table with typed columns and a subject column")
    parser.add_argument("--groups", action="store_true", help="a table without text, with quasi-identifiers")
    parser.add_argument("--strategy", default="redact")
    given = parser.parse_args()
    write, suffix = (write_tickets, "csv") if given.subjects else (write_records, "jsonl")
    write, suffix = (write_stays, "csv") if given.groups else (write, suffix)
    with workplace() as folder:
        runs = []
        for count in (given.records // 10, given.records):
            data, flags = write(folder / f"{count}.{suffix}", count)
            options = (
                "--out",
                folder / "out",
                "--strategy",
                given.strategy,
                "--detector",
                "rules",
                "--judge-sample",
                0.01,
            )
            runs.append(measure(*LEAKGAUGE, "run", data, *options, *flags))
            print(f"{count:>7,} records: {runs[-1][0]:.1f} s, {runs[-1][1]:.0f} MB")
        print(f"time x{runs[1][0] / runs[0][0]:.2f}, peak memory x{runs[1][1] / runs[0][1]:.2f}")
