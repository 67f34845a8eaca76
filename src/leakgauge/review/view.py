"""A passage as the page shows it, and the other places of a value."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import regex

from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.report.lines import RecordLine
from leakgauge.report.pieces import MarkedText, Piece, Stretch, align_output, direction_of, display_text, stretches
from leakgauge.report.places import is_shared, masks_of
from leakgauge.review.decisions import Mark
from leakgauge.review.index import Located
from leakgauge.text.normalization import UNSPACED_SCRIPTS

_CONTEXT, _EXAMPLE_CONTEXT = 100, 40
_EXAMPLES = 3
_WORD = rf"[{UNSPACED_SCRIPTS}]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED_SCRIPTS}]]+"
_TOKEN = regex.compile(rf"(?P<word>{_WORD})|[^\p{{L}}\p{{N}}\p{{M}}]+", regex.V1)


def describe_passage(number: int, passage: Located, masks: Sequence[Span], flags: Sequence[Span]) -> dict[str, object]:
    """The words after the passage can be chosen too, since a leak that starts in it may end there."""
    line, start, end = passage
    text = MarkedText(line["text"], [*stretches(flags, "flag"), *stretches(masks, "entity")])
    first, last = text.widen(start, end, _CONTEXT)
    return {
        "number": number,
        "row": line["row"],
        "column": display_text(line["column"]),
        "end": end,
        "direction": direction_of(line["text"][start:end]),
        "before": text.pieces(first, start),
        "tokens": [*_tokens(text, start, end, is_context=False), *_tokens(text, end, last, is_context=True)],
        "flags": [{"start": one.start, "end": one.end, "label": one.label} for one in flags],
        "output": _output(passage),
    }


def other_occurrences(records: Path, passage: Located, mark: Mark, *, harmless: bool) -> dict[str, object]:
    """Where else the decision would change the output."""
    corrections = Corrections([Correction(mark.value, mark.label, harmless, None)])
    count, examples = 0, list[list[Piece]]()
    for line in _lines_that_may_hold(records, mark.value):
        places, masks = corrections.places_in(line["text"]), masks_of(line)
        before, after = SpanIndex(masks), SpanIndex(places.correct(masks))
        is_same_record = (line["row"], line["column"]) == (passage.line["row"], passage.line["column"])
        for place in (*places.leaks, *places.harmless_values):
            is_this_one = is_same_record and place.start < mark.end and mark.start < place.end
            if before.holds(place) != after.holds(place) and not is_this_one:
                count += 1
                if len(examples) < _EXAMPLES:
                    text = MarkedText(line["text"], [Stretch(place.start, place.end, "flag")])
                    examples.append(text.snippet(place.start, place.end, _EXAMPLE_CONTEXT))
    return {"count": count, "examples": examples, "everywhere": mark.everywhere}


def _lines_that_may_hold(records: Path, value: str) -> Iterator[RecordLine]:
    """Parsing every line of a large run would take seconds."""
    telltale = max(re.findall("[a-z0-9]*", value.lower()), key=len).encode()
    with records.open("rb") as lines:
        yield from filter(is_shared, (json.loads(raw) for raw in lines if telltale in raw.lower()))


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
