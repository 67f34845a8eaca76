"""The time to find known values when the rows of one subject grow tenfold. Linear is a ratio of 10.

python benchmarks/known_values.py [--rows ROWS]

Each table has one subject, whose values all differ and share a word. Only reading the records is timed: the steps that
follow take one record at a time, and would hide a bad ratio. It exits with 1 if a ratio is above 12.
"""

import argparse
import time
from datetime import datetime, timedelta
from itertools import count

from leakgauge.formats.memory import records_from
from leakgauge.formats.settings import InputSettings

LIMIT = 12
SERIALS = count(100_000)
"""No value comes twice, and both tables outgrow the cache of forms."""
TABLES = {
    "person": lambda serial: f"Anna {word(serial)}",
    "street_address": lambda serial: f"12 {word(serial)} Road, Springfield",
    "email": lambda serial: f"customer.service@{word(serial).lower()}.example.org",
    "customer_id": lambda serial: f"ACCOUNT-2024-{serial}",
    "date": lambda serial: str(datetime(2024, 3, 1) + timedelta(seconds=serial)),
}


def word(serial):
    return "".join("bdgklmnrst"[int(digit)] + "aeo"[at % 3] for at, digit in enumerate(str(serial))).title()


def seconds(label, size):
    values = [TABLES[label](next(SERIALS)) for _ in range(size)]
    # Each text names the value of another row.
    rows = [{"who": "S1", "value": one, "text": f"Ask about {values[at - 1]}."} for at, one in enumerate(values)]
    started = time.process_time()
    records = records_from(rows, InputSettings(columns={"value": label}, subject_column="who"))
    found = sum(bool(record.known) for record in records)
    spent = time.process_time() - started
    if found != size:
        raise SystemExit(f"{label}: only {found} of {size} values were found.")
    return spent


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=12_000)
    rows = parser.parse_args().rows
    ratios = []
    for label in TABLES:
        seconds(label, 40)  # compiles the patterns
        # The small table is timed before and after the large one, since a machine's speed drifts.
        before, large, after = (seconds(label, size) for size in (rows // 10, rows, rows // 10))
        small = (before + after) / 2
        ratios.append(large / small)
        print(
            f"{label:15} {rows // 10:,} rows {small:.2f} s, {rows:,} rows {large:.2f} s: x{ratios[-1]:.1f}", flush=True
        )
    print(f"The largest ratio is {max(ratios):.1f}, and the limit {LIMIT}.")
    raise SystemExit(int(max(ratios) > LIMIT))


if __name__ == "__main__":
    main()
