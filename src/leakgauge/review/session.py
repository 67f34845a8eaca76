"""What the page asks for: the next passage, a decision, an undo. Each answer is the page's whole new state."""

import secrets
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from leakgauge.detect.reviewed import Corrections
from leakgauge.errors import InputError
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.report.pieces import display_text
from leakgauge.report.places import flags_of, masks_of
from leakgauge.review.apply import apply_corrections
from leakgauge.review.decisions import Decision, Draw, Mode, Stored, Undo
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.index import Located
from leakgauge.review.marks import GivenMark, check_marks
from leakgauge.review.measurement import Measurement
from leakgauge.review.publish import publish_measurement
from leakgauge.review.view import describe_passage, other_occurrences

State = dict[str, object]


class Request(Stored):
    mode: Mode
    passage: int | None = None
    leaks: list[GivenMark] = []  # noqa: RUF012
    harmless: list[GivenMark] = []  # noqa: RUF012


class Session:
    def __init__(self, run: ReviewedRun, config: Path | None = None) -> None:
        self.run, self._config = run, config
        self._skipped: dict[tuple[Mode, int], int] = {}
        """With the number of decisions before each, for an undo. They come up again in the next session."""
        self._actions: dict[str, Callable[[Request], State]] = {
            "next": lambda request: self._state(request.mode),
            "decide": self._decide,
            "skip": self._skip,
            "undo": self._undo,
            "finish": self._finish,
            "apply": self._apply,
        }

    def answer(self, action: str, request: Request) -> State:
        if action == "occurrences":  # it reads the whole run, and must not hold up the next passage
            decision = self._decision(request)
            for mark in (*decision.leaks, *decision.harmless):
                located = self.run.index.locate(decision.passage)
                return other_occurrences(self.run.records, located, mark, harmless=not decision.leaks)
        if action not in self._actions:
            raise InputError("The page sent no such request.")
        with self.run.locked():
            return self._actions[action](request)

    def _decide(self, request: Request) -> State:
        decision = self._decision(request)
        self.run.log.append(decision)
        if request.mode == "fix":
            return self._state("fix")
        located = self.run.index.locate(decision.passage)
        marked = SpanIndex(Span(one.start, one.end, "") for one in (*decision.leaks, *decision.harmless))
        missed = [located.line["text"][one.start : one.end] for one in _flags(located) if not marked.touching(one)]
        return self._state("measure") | {"missed": list(map(display_text, missed))}

    def _decision(self, request: Request) -> Decision:
        passage, labels = self._passage_of(request), self.run.labels
        located = self.run.index.locate(passage)
        return Decision(
            mode=request.mode,
            passage=passage,
            leaks=check_marks(request.leaks, located, labels, harmless=False),
            harmless=check_marks(request.harmless, located, labels, harmless=True),
        )

    def _passage_of(self, request: Request) -> int:
        offered = self.run.log.sample if request.mode == "measure" else range(len(self.run.index))
        if request.passage is None or request.passage not in offered:
            raise InputError("That passage was not offered.")
        return request.passage

    def _skip(self, request: Request) -> State:
        self._skipped[request.mode, self._passage_of(request)] = len(self.run.log.history)
        return self._state(request.mode)

    def _undo(self, request: Request) -> State:
        history = self.run.log.history
        if self._skipped and next(reversed(self._skipped.values())) >= len(history):
            return self._state(*self._skipped.popitem()[0])
        if not history:
            return self._state(request.mode) | {"message": "There is nothing to undo."}
        undone = history[-1]
        self.run.log.append(Undo())
        marks = [
            mark.model_dump(exclude={"value", "context"}) | {"harmless": harmless}
            for harmless, group in ((False, undone.leaks), (True, undone.harmless))
            for mark in group
        ]
        return self._state(undone.mode, undone.passage) | {"marks": marks, "message": "Undone. Decide it again."}

    def _finish(self, request: Request) -> State:
        outcome = publish_measurement(self.run)
        message = f"{outcome} W writes the corrections into the anonymized file, and Ctrl-C stops the command."
        return self._state(request.mode) | {"message": message}

    def _apply(self, request: Request) -> State:
        changes = apply_corrections(self.run, self._config)
        return self._state(request.mode) | {"message": f"{changes} {publish_measurement(self.run)}"}

    def _state(self, mode: Mode, passage: int | None = None) -> State:
        corrections = Corrections(self.run.log.corrections() if mode == "fix" else ())
        if passage is None:
            passage = self._next_to_measure() if mode == "measure" else self._next_to_fix(corrections)
        measurement = Measurement(self.run)
        estimate = measurement.estimate(with_parts=False)
        gate = measurement.outlook(estimate)
        return {
            "mode": mode,
            "passage": None if passage is None else self._describe(mode, passage, corrections),
            "estimate": estimate and estimate.to_dict(),
            "gate": gate and gate._asdict(),
            "read": measurement.read,
            "skipped": measurement.skipped,
            "fixed": len(self.run.log.decided("fix")),
            "passages": len(self.run.index),
        }

    def _describe(self, mode: Mode, passage: int, corrections: Corrections) -> State:
        """The measurement is of the run as it came, so it shows neither corrections nor flags."""
        located = self.run.index.locate(passage)
        line = located.line
        masks = [] if line["rewritten"] else corrections.correct(line["text"], masks_of(line))
        return describe_passage(passage, located, masks, _open_flags(located, corrections) if mode == "fix" else ())

    def _next_to_measure(self) -> int | None:
        """A draw is saved before it is shown, so reloading the page cannot swap a hard passage for another."""
        log = self.run.log
        fresh = self.run.index.random_order(secrets.randbits(64), log.sample)
        passage = self._first_open("measure", chain(log.sample, fresh if len(log.sample) < len(self.run.index) else ()))
        if passage is not None and passage not in log.sample:
            log.append(Draw(passages=(passage,)))
        return passage

    def _next_to_fix(self, corrections: Corrections) -> int | None:
        def needs_reading(passage: int) -> bool:
            located = self.run.index.locate(passage)
            return not _flags(located) or bool(_open_flags(located, corrections))

        decided = self.run.log.decided("fix")
        undecided = (passage for passage in self.run.index.likeliest_first() if passage not in decided)
        return self._first_open("fix", filter(needs_reading, undecided))

    def _first_open(self, mode: Mode, passages: Iterator[int]) -> int | None:
        """What was skipped comes last."""
        decided = self.run.log.decided(mode)
        skipped = (passage for its_mode, passage in self._skipped if its_mode == mode)
        others = (passage for passage in passages if (mode, passage) not in self._skipped)
        return next((passage for passage in chain(others, skipped) if passage not in decided), None)


def _flags(passage: Located) -> list[Span]:
    return [one for one in flags_of(passage.line) if passage.start <= one.start < passage.end]


def _open_flags(passage: Located, corrections: Corrections) -> list[Span]:
    """Those that no earlier decision has settled."""
    places = corrections.places_in(passage.line["text"])
    masked = SpanIndex(places.leaks)
    return [one for one in places.without_harmless(_flags(passage)) if not masked.holds(one)]
