"""What the last `--apply` changed in a run's output. `records.jsonl` and the stored counts stay the run's own."""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, cast

import pandas as pd
from pydantic import Field

from leakgauge.errors import InputError
from leakgauge.formats.values import json_line
from leakgauge.measure.figures.counting import COLUMNS, build_frame
from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.figures.figure import Counts
from leakgauge.model.json_values import from_json
from leakgauge.report.lines import RecordLine
from leakgauge.review.decisions import Stored
from leakgauge.storage.files import write_atomically

CORRECTED = "corrected.json"


class Recount(Stored):
    keys: list[int]
    """Of the records that changed."""
    rows: dict[str, list[dict[str, Any]]]
    """Their rows in each count frame. Those of `totals` are differences."""
    estimate: Estimate
    """By the models and the gold."""
    exposed: list[str]
    """A label for each lifted mask that hid an identifier, by the gold or else by the judge."""

    def counts(self, own: Counts) -> dict[str, pd.DataFrame]:
        frames = {}
        for name, rows in self.rows.items():
            new = build_frame(name, rows)
            if name == "totals":
                sums = pd.concat([own[name], new]).groupby(list(COLUMNS[name])[:-1], as_index=False)[["count"]].sum()
                frames[name] = sums[sums["count"] != 0]
            else:
                kept = own[name][~own[name]["key"].isin(self.keys)]
                frames[name] = pd.concat([kept, new]).sort_values("key", kind="stable", ignore_index=True)
        return {**own, **frames}


class Corrected(Stored):
    format_version: Literal[1] = 1
    lines: list[dict[str, Any]] = Field(default_factory=list, repr=False)
    """Those that changed, as they are now."""
    masked: dict[str, int] = Field(default_factory=dict, repr=False)
    """The places that are newly hidden, by their folded value."""
    lifted: int = 0
    """The masks that are gone, whole or in part."""
    kept_cells: dict[int, dict[str, Any]] = Field(default_factory=dict, repr=False)
    """By row and column, what the run had published in the kept cells that changed."""
    recount: Recount | None = None
    """None for an audit, and for a run that stored nothing to count again."""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(from_json(path.read_bytes()))
        except ValueError:
            raise InputError(f"{path} is damaged, or from another version of leakgauge.") from None

    def write(self, path: Path) -> None:
        cells = {str(row): originals for row, originals in self.kept_cells.items()}
        recount = self.recount and self.recount.model_dump(mode="json")
        write_atomically(path, json_line(dict(self) | {"kept_cells": cells, "recount": recount}).encode())

    @property
    def kept_cell_count(self) -> int:
        return sum(map(len, self.kept_cells.values()))

    def line_for(self, line: RecordLine) -> RecordLine:
        return self._by_place.get((line["row"], line["column"]), line)

    @cached_property
    def _by_place(self) -> dict[tuple[int, str], RecordLine]:
        return {(line["row"], line["column"]): cast(RecordLine, line) for line in self.lines}
