"""The other places in a run that a reviewer's mark would change."""

import re
from collections.abc import Iterator
from pathlib import Path

from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.model.spans import SpanIndex
from leakgauge.report.lines import RecordLine, parse_line
from leakgauge.report.passages import MarkedText, Piece, Stretch
from leakgauge.report.places import is_shared, masks_of
from leakgauge.review.decisions import Mark
from leakgauge.review.index import Located

_EXAMPLES, _EXAMPLE_CONTEXT = 3, 40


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
        yield from filter(is_shared, (parse_line(raw) for raw in lines if telltale in raw.lower()))
