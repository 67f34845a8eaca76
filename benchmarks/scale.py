"""Time and peak memory of `leakgauge run` when short records grow tenfold, with rules and a judged sample."""

import argparse
import json

from faker import Faker
from harness import LEAKGAUGE, measure, workplace


def write_records(path, count):
    fake = Faker(use_weighting=False)
    fake.seed_instance(count)
    with path.open("w") as file:
        for _ in range(count):
            text = f"{fake.first_name()} wrote from {fake.email()} on {fake.date()} about the {fake.word()} order."
            print(json.dumps({"text": text}), file=file)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000, help="in the larger run")
    records = parser.parse_args().records
    with workplace() as folder:
        runs = []
        for count in (records // 10, records):
            data = write_records(folder / f"{count}.jsonl", count)
            options = ("--out", folder / "out", "--detector", "rules", "--judge-sample", 0.01)
            runs.append(measure(*LEAKGAUGE, "run", data, *options))
            print(f"{count:>7,} records: {runs[-1][0]:.1f} s, {runs[-1][1]:.0f} MB")
        print(f"time x{runs[1][0] / runs[0][0]:.2f}, peak memory x{runs[1][1] / runs[0][1]:.2f}")
