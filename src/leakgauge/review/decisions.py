"""A review's log: one JSON line for each event, after a header. It only grows, so a crash costs no earlier line."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from leakgauge.detect.reviewed import Correction
from leakgauge.errors import InputError

FORMAT_VERSION = 1
DECISIONS = "decisions.jsonl"
Mode = Literal["measure", "fix"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class Mark(Stored):
    start: int
    end: int
    label: str
    everywhere: bool
    """It holds for every other occurrence of the value too."""
    value: str = Field(repr=False)
    context: tuple[str, str] = Field(repr=False)


class Header(Stored):
    format_version: int = FORMAT_VERSION
    passages: str
    """The digest of the index."""


class Decision(Stored):
    event: Literal["decision"] = "decision"
    mode: Mode
    passage: int
    leaks: tuple[Mark, ...]
    harmless: tuple[Mark, ...]

    def corrections(self) -> Iterator[Correction]:
        for harmless, marks in ((True, self.harmless), (False, self.leaks)):
            for mark in marks:
                yield Correction(mark.value, mark.label, harmless, mark.context)
                if mark.everywhere:
                    yield Correction(mark.value, mark.label, harmless, None)


class Draw(Stored):
    """These passages join the sample. One that is never decided stays in it, as skipped."""

    event: Literal["draw"] = "draw"
    passages: tuple[int, ...]


class Export(Stored):
    event: Literal["export"] = "export"
    seed: int
    size: int


class Undo(Stored):
    event: Literal["undo"] = "undo"


class Applied(Stored):
    event: Literal["applied"] = "applied"
    records: int


Event = Decision | Draw | Export | Undo | Applied
_EVENT = TypeAdapter[Event](Annotated[Event, Field(discriminator="event")])


class DecisionLog:
    """Hold the run's lock from `refresh` to `append`: another command may write to the same log."""

    def __init__(self, path: Path, digest: str | None = None) -> None:
        self.history: list[Decision] = []
        """Those that are not undone, oldest first."""
        self.sample: dict[int, None] = {}
        """The passages for measuring, in the order of their draws."""
        self.exports: list[Export] = []
        self.applied: frozenset[Decision] = frozenset()
        self.corrected_records = 0
        self._path, self._digest, self._bytes_read = path, digest, 0
        self.refresh()

    def decided(self, mode: Mode) -> dict[int, Decision]:
        return {one.passage: one for one in self.history if one.mode == mode}

    def current(self) -> list[Decision]:
        """The latest for each passage and mode, oldest first."""
        latest = {(one.mode, one.passage): one for one in self.history}
        return [one for one in self.history if latest[one.mode, one.passage] is one]

    def corrections(self) -> list[Correction]:
        return [correction for decision in self.current() for correction in decision.corrections()]

    def refresh(self) -> None:
        if not self._path.exists():
            return
        with self._path.open("rb") as lines:
            lines.seek(self._bytes_read)
            for line in lines:
                if line.endswith(b"\n"):  # else a crash cut it short, before it counted as saved
                    self._read(line)
                    self._bytes_read += len(line)

    def append(self, *events: Event) -> None:
        header = [] if self._bytes_read else [Header(passages=self._digest or "")]
        with open(self._path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.truncate(self._bytes_read)
            file.write("".join(f"{one.model_dump_json()}\n" for one in (*header, *events)).encode())
            file.flush()
            os.fsync(file.fileno())
        self.refresh()

    def _read(self, line: bytes) -> None:
        try:
            if self._bytes_read:
                self._replay(_EVENT.validate_json(line))
                return
            header = Header.model_validate_json(line)
            if header.format_version == FORMAT_VERSION and self._digest in (None, header.passages):
                return
        except (ValueError, IndexError):
            pass
        raise InputError(f"{self._path} is damaged, or belongs to another run or another version of leakgauge.")

    def _replay(self, event: Event) -> None:
        match event:
            case Decision():
                self.history.append(event)
            case Undo():
                self.history.pop()
            case Draw():
                self.sample |= dict.fromkeys(event.passages)
            case Export():
                self.exports.append(event)
            case Applied():
                self.applied, self.corrected_records = frozenset(self.current()), event.records
