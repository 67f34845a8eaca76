"""Reported unaided recall beside the true one, on tables that hold some of each record's gold values in typed columns.

The true recall is what a run without typed columns hides of the gold spans that spell a typed cell's value.
"""

import argparse
import random
from collections import defaultdict

from gold_sets import print_head, print_row, share

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.formats.labelled import read_gold
from leakgauge.model.labels import resolve, root
from leakgauge.sample import resolve_input

TYPED = ("person", "location", "organization", "date", "identifier", "email", "phone_number")


def choose_cells(record, chance):
    """One of the record's gold values for each label."""
    values = defaultdict(list)
    for span in record.gold:
        if span.needs_masking and (label := root(resolve(span.label) or "")) in TYPED:
            values[label].append(record.text[span.start : span.end])
    return {label: chance.choice(found) for label, found in values.items()}


def are_hidden(record, cells, detected):
    masked = {place for span in detected for place in range(span.start, span.end)}
    for span in record.gold:
        if span.needs_masking and record.text[span.start : span.end] in cells.values():
            yield all(place in masked for place in range(span.start, span.end) if record.text[place].isalnum())


def compare(path):
    records, chance = read_gold(path), random.Random(0)
    cells = [choose_cells(record, chance) for record in records]
    rows = [{"text": record.text, **dict.fromkeys(TYPED), **one} for record, one in zip(records, cells, strict=True)]
    reported = Anonymizer(AnonymizerConfig(columns=dict(zip(TYPED, TYPED, strict=True)))).run(rows).metrics
    detected = Anonymizer().detect([record.text for record in records])
    hidden = [one for triple in zip(records, cells, detected, strict=True) for one in are_hidden(*triple)]
    known, true = reported["known_values"], sum(hidden) / len(hidden) if hidden else None
    print_row(path.stem, known["mentions"], share(known["recall"]), len(hidden), share(true))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", help="a file or folder in any gold format")
    paths = list(map(resolve_input, parser.parse_args().gold))
    print_head("Set", "Mentions", "Reported", "Gold spans", "True")
    for path in paths:
        compare(path)
