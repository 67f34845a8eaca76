"""Time and peak memory of `leakgauge run` on 10,000 and 100,000 short records, with rules and a judged sample."""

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
    with workplace() as folder:
        runs = []
        for count in (10_000, 100_000):
            data = write_records(folder / f"{count}.jsonl", count)
            options = ("--out", folder / "out", "--detector", "rules", "--judge-sample", 0.01)
            runs.append(measure(*LEAKGAUGE, "run", data, *options))
            print(f"{count:>7,} records: {runs[-1][0]:.1f} s, {runs[-1][1]:.0f} MB")
        print(f"time x{runs[1][0] / runs[0][0]:.2f}, peak memory x{runs[1][1] / runs[0][1]:.2f}")
