"""A batch of records, as named flat frames."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from leakgauge.pipeline.schemas.frames import SCHEMAS

FORMAT_VERSION = 1
Row = tuple[Any, ...]
Rows = Mapping[str, Sequence[Row]]
"""Rows by frame name, with their values in the schema's column order."""


@dataclass(frozen=True)
class Batch:
    frames: Mapping[str, pd.DataFrame] = field(repr=False)

    @classmethod
    def of(cls, names: Collection[str], parts: Iterable[Rows]) -> Self:
        rows: dict[str, list[Row]] = {name: [] for name in names}
        for part in parts:
            for name, more in part.items():
                if more:
                    rows[name] += more
        return cls({name: _build_frame(name, rows[name]) for name in names})

    @classmethod
    def join(cls, parts: Sequence["Batch"]) -> Self:
        """A later step's frame replaces an earlier one of the same name, but failures add up."""
        frames = {name: frame for part in parts for name, frame in part.frames.items()}
        if failures := [part.frames["failures"] for part in parts if len(part.frames.get("failures", ()))]:
            frames["failures"] = pd.concat(failures, ignore_index=True)
        return cls(frames)

    def rows(self, name: str) -> Iterator[Row]:
        """No rows for a frame that no step has written."""
        frame = self.frames.get(name)
        return iter(()) if frame is None else zip(*(values.tolist() for _, values in frame.items()), strict=True)

    def by_key(self, name: str) -> dict[int, list[Row]]:
        """Each record's rows, without the key."""
        grouped = defaultdict(list)
        for row in self.rows(name):
            grouped[row[0]].append(row[1:])
        return dict(grouped)

    def keys(self, name: str) -> set[int]:
        return set(self.frames[name]["key"].tolist()) if name in self.frames else set()

    def to_json(self) -> dict[str, Any]:
        frames = {
            name: {column: {"dtype": str(values.dtype), "values": _plain(values)} for column, values in frame.items()}
            for name, frame in self.frames.items()
        }
        return {"format_version": FORMAT_VERSION, "frames": frames}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            {
                name: pd.DataFrame({column: pd.array(one["values"], one["dtype"]) for column, one in frame.items()})
                for name, frame in stored["frames"].items()
            }
        )

    def to_bytes(self) -> bytes:
        """The same frames always give the same bytes, so their digest can name them."""
        return json.dumps(self.to_json(), separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls.from_json(json.loads(content))


def _build_frame(name: str, rows: Sequence[Row]) -> pd.DataFrame:
    columns = SCHEMAS[name].columns
    values = zip(*rows, strict=True) if rows else [()] * len(columns)
    return pd.DataFrame(
        {
            column: pd.array(list(cells), schema.dtype.type)
            for (column, schema), cells in zip(columns.items(), values, strict=True)
        }
    )


def _plain(values: "pd.Series[Any]") -> list[object]:
    return [None if missing else value for value, missing in zip(values.tolist(), values.isna().tolist(), strict=True)]
