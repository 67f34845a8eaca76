"""The public corpora in the folder named by LEAKGAUGE_SHARED, and the label-blind scorer that comes with them."""

import os
import runpy
import sys
from pathlib import Path

SHARED = Path(os.environ.get("LEAKGAUGE_SHARED") or sys.exit("Set LEAKGAUGE_SHARED to the folder of corpora."))
# Each set, and the one label that `hidden` counts in it if it labels only some.
SETS = {"tab_dev": None, "asq_dev": None, "kiji_dev": None, "wnut_dev": "person"}

_scorer = runpy.run_path(str(SHARED / "measure.py"))
measure, measure_judge = _scorer["measure"], _scorer["measure_judge"]


def read(name, folder="corpora"):
    return _scorer["read"](SHARED / folder / f"{name}.jsonl")


def predictions(gold, found):
    """`found` holds the start and the end of each span of each record."""
    return [
        {"id": record["id"], "spans": [{"start": start, "end": end} for start, end in spans]}
        for record, spans in zip(gold, found, strict=True)
    ]


def quality(name, gold, found):
    figures = measure(gold, predictions(gold, found), SETS[name])
    return f"{figures['hidden']:.3f}" + ("" if SETS[name] else f" / {figures['precision']:.3f}")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
