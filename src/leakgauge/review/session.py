"""What the page asks for: the next passage, a decision, an undo. Each answer is the page's whole new state."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import regex

from leakgauge.detect.reviewed import Corrections
from leakgauge.errors import InputError
from leakgauge.measure.figures.review import reading_time
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.report.passages import MarkedText, Piece, Stretch, align_output, direction_of, display_text, stretches
from leakgauge.report.places import flags_of, masks_of
from leakgauge.review.apply import apply_corrections
from leakgauge.review.decisions import Decision, Draw, GivenMark, Mode, Plan, Skip, Stored, Undo, check_marks
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.index import Located
from leakgauge.review.measurement import MIN_HIDDEN, Measurement
from leakgauge.review.occurrences import other_occurrences
from leakgauge.review.publishing import publish_measurement
from leakgauge.review.sitting import (
    describe_plan,
    describe_precision,
    describe_unmet,
    effort,
    size_to_plan,
    standing,
    unwritten_marks,
)
from leakgauge.text.normalization import UNSPACED_SCRIPTS

State = dict[str, object]
_CONTEXT = 100
_WORD = rf"[{UNSPACED_SCRIPTS}]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED_SCRIPTS}]]+"
_TOKEN = regex.compile(rf"(?P<word>{_WORD})|[^\p{{L}}\p{{N}}\p{{M}}]+", regex.V1)


class Request(Stored):
    mode: Mode
    passage: int | None = None
    leaks: list[GivenMark] = []  # noqa: RUF012
    harmless: list[GivenMark] = []  # noqa: RUF012


class Session:
    def __init__(self, run: ReviewedRun, config: Path | None = None, size: int | None = None) -> None:
        """`size` is the number of passages that a plan adds to the sample."""
        self.run, self._config, self._size = run, config, size
        self._skipped: dict[tuple[Mode, int], int] = {}
        """With the number of decisions before each, for an undo. They come up again in the next session."""
        self._actions: dict[str, Callable[[Request], State]] = {
            "next": lambda request: self._state(request.mode),
            "plan": self._plan,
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

    def _plan(self, request: Request) -> State:
        measurement = Measurement(self.run)
        if not measurement.planned and measurement.drawn < len(self.run.index):
            self.run.log.append(Plan(size=size_to_plan(self.run, measurement, self._size)))
        return self._state("measure")

    def _decide(self, request: Request) -> State:
        decision, log = self._decision(request), self.run.log
        if earlier := log.decided(request.mode).get(decision.passage):
            merged = decision.with_marks_of(earlier)
            if (merged.leaks, merged.harmless) != (earlier.leaks, earlier.harmless):
                log.append(merged)
            message = "That passage was already decided, perhaps in another tab. The earlier marks are kept."
            return self._state(request.mode) | {"message": message}
        if request.mode == "fix":
            log.append(decision)
            return self._state("fix")
        self._add_to_sample(decision)
        located = self.run.index.locate(decision.passage)
        marked = SpanIndex(Span(one.start, one.end, "") for one in (*decision.leaks, *decision.harmless))
        missed = [located.line["text"][one.start : one.end] for one in _flags(located) if not marked.touching(one)]
        return self._state("measure") | {"missed": list(map(display_text, missed))}

    def _add_to_sample(self, event: Decision | Skip) -> None:
        """The first plan is saved only now, so that a look at the page commits nobody. The page has named its size."""
        first_plan = [] if self.run.log.planned_sizes else [Plan(size=self._target(Measurement(self.run)))]
        self.run.log.append(*first_plan, event)

    def _decision(self, request: Request) -> Decision:
        passage, labels = self._passage_of(request), self.run.labels
        located = self.run.index.locate(passage)
        return Decision(
            mode=request.mode,
            passage=passage,
            leaks=check_marks(request.leaks, located, labels, harmless=False),
            harmless=check_marks(request.harmless, located, labels, harmless=True),
            checks_masks=request.mode == "measure",
        )

    def _passage_of(self, request: Request) -> int:
        offered = self.run.log.sample if request.mode == "measure" else range(len(self.run.index))
        if request.passage is None or request.passage not in offered:
            raise InputError("That passage was not offered.")
        return request.passage

    def _skip(self, request: Request) -> State:
        passage = self._passage_of(request)
        if request.mode == "measure":
            self._add_to_sample(Skip(passage=passage))
        skipped = request.mode, passage
        is_again = self._skipped.pop(skipped, None) is not None  # it goes to the end of the queue
        self._skipped[skipped] = len(self.run.log.history)
        message = "Only skipped passages are left. Decide them, or press F to stop here."
        return self._state(request.mode) | ({"message": message} if is_again else {})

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
        measurement = Measurement(self.run)
        if request.mode == "measure" and self._target(measurement) == measurement.drawn:
            return self._progress("measure", measurement) | {"result": self._result(measurement)}
        return self._state(request.mode) | {"message": f"{self._publish()} Ctrl-C in the terminal stops the command."}

    def _apply(self, request: Request) -> State:
        message = f"{apply_corrections(self.run, self._config)} {self._publish()}"
        return self._state(request.mode) | {"message": message}

    def _publish(self) -> str:
        """A figure before the planned size would invite the reader to stop at a good one."""
        outcome, planned = publish_measurement(self.run), Measurement(self.run).planned
        return f"Everything is saved. The result comes once {planned:,} passages are read." if planned else outcome

    def _state(self, mode: Mode, passage: int | None = None) -> State:
        corrections = Corrections(self.run.log.corrections() if mode == "fix" else ())
        measurement = Measurement(self.run)
        if passage is None:
            passage = self._next_to_measure(measurement) if mode == "measure" else self._next_to_fix(corrections)
        state = self._progress(mode, measurement)
        if passage is not None:
            return state | {"passage": self._describe(mode, passage, corrections)}
        return state | {"result": self._result(measurement) if mode == "measure" else None}

    def _progress(self, mode: Mode, measurement: Measurement) -> State:
        target, has_plan = self._target(measurement), bool(self.run.log.planned_sizes)
        return {
            "mode": mode,
            "passage": None,
            "result": None,
            "plan": None if has_plan else describe_plan(self.run, measurement, self._size),
            "planned": target,
            "time_left": reading_time(target - measurement.read),
            "read": measurement.read,
            "skipped": measurement.skipped,
            "fixed": len(self.run.log.decided("fix")),
            "unwritten": unwritten_marks(self.run),
        }

    def _target(self, measurement: Measurement) -> int:
        """The size at which the reading stops. Each plan but the first waits for the reader's word."""
        if self.run.log.planned_sizes:
            return measurement.planned or measurement.drawn
        return size_to_plan(self.run, measurement, self._size)

    def _result(self, measurement: Measurement) -> State:
        outcome = publish_measurement(self.run)
        floor = standing(self.run, measurement)
        unmet = [one for one in self.run.metrics.gates.failed_verdicts if not (floor and one.gate == MIN_HIDDEN)]
        more = size_to_plan(self.run, measurement, self._size) - measurement.drawn
        return {
            "standing": floor and floor._asdict(),
            "details": [outcome, describe_precision(self.run), *map(describe_unmet, unmet)],
            "next": f"Read {effort(more, 'more passage')}" if more else None,
        }

    def _describe(self, mode: Mode, passage: int, corrections: Corrections) -> State:
        """The measurement is of the run as it came, so its passage has neither corrections nor flags."""
        located = self.run.index.locate(passage)
        line = located.line
        masks = [] if line["rewritten"] else corrections.correct(line["text"], masks_of(line))
        flags = _open_flags(located, corrections) if mode == "fix" else ()
        output = _output(located._replace(line=self.run.shared_line(line)))
        is_corrected = output != _output(located)
        return describe_passage(passage, located, masks, flags) | {"output": output, "isCorrected": is_corrected}

    def _next_to_measure(self, measurement: Measurement) -> int | None:
        """A draw is saved before it is shown, so reloading the page cannot swap a hard passage for another."""
        log = self.run.log
        fresh = self.run.index.random_order(secrets.randbits(64), log.sample)
        passage = self._first_open("measure", islice(chain(log.sample, fresh), self._target(measurement)))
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


def describe_passage(number: int, passage: Located, masks: Sequence[Span], flags: Sequence[Span]) -> dict[str, object]:
    """The words after the passage can be chosen too, since a leak that starts in it may end there."""
    line, start, end = passage
    text = MarkedText(line["text"], [*stretches(flags, "flag"), *stretches(masks, "entity")])
    first, last = text.widen(start, end, _CONTEXT)
    return {
        "number": number,
        "id": display_text(line["id"]),
        "row": line["row"],
        "column": display_text(line["column"]),
        "end": end,
        "direction": direction_of(line["text"][start:end]),
        "before": text.pieces(first, start),
        "tokens": [*_tokens(text, start, end, is_context=False), *_tokens(text, end, last, is_context=True)],
        "flags": [{"start": one.start, "end": one.end, "label": one.label} for one in flags],
    }


def _tokens(text: MarkedText, start: int, end: int, *, is_context: bool) -> Iterator[dict[str, object]]:
    """A mask or a flag is one word."""
    for stretch in text.between(start, end):
        matches = _TOKEN.finditer(text.text, stretch.start, stretch.end)
        parts = [(stretch, True)] if stretch.kind else [(Stretch(*one.span()), bool(one["word"])) for one in matches]
        for part, is_word in parts:
            place = {"start": part.start, "end": part.end}
            yield {"piece": text.piece(part), **place, "isWord": is_word, "isContext": is_context}


def _output(passage: Located) -> list[Piece] | None:
    """All of a rewrite. None where nothing in the passage was replaced."""
    line, start, end = passage
    output, masks = line["anonymized_text"] or "", masks_of(line)
    if line["rewritten"]:
        return [[display_text(output)]]
    aligned = SpanIndex(masks).touching(Span(start, end, "")) and align_output(line["text"], masks, output)
    return aligned.pieces(aligned.offset_of(start), aligned.offset_of(end)) if aligned else None
