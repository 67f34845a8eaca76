"""A review's log: one JSON line for each event, after a header. It only grows, so a crash costs no earlier line."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, TypeAdapter

from leakgauge.detect.reviewed import Correction, context_of
from leakgauge.errors import InputError
from leakgauge.model.labels import OTHER, canonical, is_direct, resolve
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.review.index import Located

FORMAT_VERSION = 2
"""Version 1 has no plans and no checked masks, and reads as it is."""
DECISIONS = "decisions.jsonl"
Mode = Literal["measure", "fix"]
_SHORTEST_DISTINCTIVE = 4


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
    checks_masks: bool = False
    """The reviewer was asked about the masks too, so one that is not marked as harmless was needed."""

    def with_marks_of(self, earlier: "Decision") -> "Decision":
        """Where the two disagree, the leak stays."""
        leaks = _apart((*earlier.leaks, *self.leaks), ())
        return self.model_copy(update={"leaks": leaks, "harmless": _apart((*earlier.harmless, *self.harmless), leaks)})

    def corrections(self) -> Iterator[Correction]:
        for harmless, marks in ((True, self.harmless), (False, self.leaks)):
            for mark in marks:
                yield Correction(mark.value, mark.label, harmless, mark.context)
                if mark.everywhere:
                    yield Correction(mark.value, mark.label, harmless, None)


def _apart(marks: Sequence[Mark], others: Sequence[Mark]) -> tuple[Mark, ...]:
    """Each place once, and none that touches one of the others."""
    by_place = {(one.start, one.end): one for one in marks}.values()
    return tuple(
        one for one in by_place if not any(one.start < other.end and other.start < one.end for other in others)
    )


class Draw(Stored):
    """These passages join the sample. One that is never decided stays in it, as skipped."""

    event: Literal["draw"] = "draw"
    passages: tuple[int, ...]


class Skip(Stored):
    """The reader passed it over. Otherwise the last draw could not be told from the passage that is on screen."""

    event: Literal["skip"] = "skip"
    passage: int


class Plan(Stored):
    """The sample will be looked at when it has this many passages. That was fixed before they were read."""

    event: Literal["plan"] = "plan"
    size: int


class Export(Stored):
    event: Literal["export"] = "export"
    seed: int
    size: int


class Undo(Stored):
    event: Literal["undo"] = "undo"


class Applied(Stored):
    event: Literal["applied"] = "applied"
    records: int


class MaskedWords(Stored):
    """Those that gave people away in the linkage attack. They take the place of an earlier list."""

    event: Literal["masked_words"] = "masked_words"
    words: tuple[str, ...] = Field(repr=False)


Event = Decision | Draw | Skip | Plan | Export | Undo | Applied | MaskedWords
_EVENT = TypeAdapter[Event](Annotated[Event, Field(discriminator="event")])


class DecisionLog:
    """Hold the run's lock from `refresh` to `append`: another command may write to the same log."""

    def __init__(self, path: Path, digest: str | None = None) -> None:
        self.history: list[Decision] = []
        """Those that are not undone, oldest first."""
        self.sample: dict[int, None] = {}
        """The passages for measuring, in the order of their draws."""
        self.skipped: set[int] = set()
        """Some may have been decided since."""
        self.planned_sizes: set[int] = set()
        self.exports: list[Export] = []
        self.applied: frozenset[Decision] = frozenset()
        self.corrected_records = 0
        self._masked_words: tuple[str, ...] = ()
        self._path, self._digest, self._bytes_read = path, digest, 0
        self.refresh()

    def decided(self, mode: Mode) -> dict[int, Decision]:
        return {one.passage: one for one in self.history if one.mode == mode}

    def current(self) -> list[Decision]:
        """The latest for each passage and mode, oldest first."""
        latest = {(one.mode, one.passage): one for one in self.history}
        return [one for one in self.history if latest[one.mode, one.passage] is one]

    def corrections(self) -> list[Correction]:
        masked = [Correction(word, OTHER, harmless=False, context=None) for word in self._masked_words]
        return masked + [correction for decision in self.current() for correction in decision.corrections()]

    def unapplied_marks(self) -> int:
        """Those that were made or taken back since the anonymized file was last written."""
        now, then = (
            {(one.passage, mark, mark in one.leaks) for one in decisions for mark in (*one.leaks, *one.harmless)}
            for decisions in (self.current(), self.applied)
        )
        return len(now ^ then)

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
            if header.format_version <= FORMAT_VERSION and self._digest in (None, header.passages):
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
            case Skip():
                self.skipped.add(event.passage)
            case Plan():
                self.planned_sizes.add(event.size)
            case Export():
                self.exports.append(event)
            case MaskedWords():
                self._masked_words = event.words
            case Applied():
                self.applied, self.corrected_records = frozenset(self.current()), event.records


class GivenMark(Stored):
    """What a reviewer sends, from the page or in a file."""

    start: StrictInt
    end: StrictInt
    label: str | None = None
    everywhere: StrictBool | None = None


def check_marks(
    given: Sequence[GivenMark], passage: Located, own_labels: Sequence[str], *, harmless: bool
) -> tuple[Mark, ...]:
    text, marks = passage.line["text"], dict[tuple[int, int], Mark]()
    for one in given:
        # A leak is counted where it starts. A harmless place need only reach into the passage.
        is_inside = one.start < passage.end and (one.end > passage.start if harmless else one.start >= passage.start)
        if not (is_inside and 0 <= one.start < one.end <= len(text)):
            raise InputError(
                f"{one.start} to {one.end} does not start in the passage, or does not end in the record. "
                "Offsets are the record's, and count code points."
            )
        value, label = text[one.start : one.end], _known_label(one.label or OTHER, own_labels)
        everywhere = (not harmless and _is_distinctive(value, label)) if one.everywhere is None else one.everywhere
        context = context_of(text, one.start, one.end)
        mark = Mark(start=one.start, end=one.end, label=label, everywhere=everywhere, value=value, context=context)
        marks.setdefault((one.start, one.end), mark)  # a place under two labels is one leak
    return tuple(marks.values())


def _known_label(name: str, own_labels: Sequence[str]) -> str:
    """A label ends up in the anonymized text, and one that was made up may quote the record."""
    own = canonical(name)
    return own if own in own_labels or own in PERSONAL_FACTS else resolve(name) or OTHER


def _is_distinctive(value: str, label: str) -> bool:
    """A name identifies wherever it stands. An age of "34" or the job "cook" does not."""
    if is_direct(label):
        return len(value.strip()) >= (_SHORTEST_DISTINCTIVE if value.isdigit() else 2)
    return len(value.strip()) >= _SHORTEST_DISTINCTIVE and not (value.islower() or value.isdigit())
