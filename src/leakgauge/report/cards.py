"""A record as the static review page shows it: its leaks as snippets, then its passages beside their output."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest

from leakgauge.model.spans import Span
from leakgauge.report.lines import LeakEntry, RecordLine, SpanEntry
from leakgauge.report.passages import split_passages
from leakgauge.report.pieces import MarkedText, Piece, Stretch, align_output, direction_of, display_text, stretches
from leakgauge.report.places import masks_of
from leakgauge.report.worst import leaks_of, states_of
from leakgauge.text.wording import counted

_LONGEST_NOTE = 500
_MOST_LISTED = 200
_CONTEXT = 45


def describe_card(line: RecordLine) -> dict[str, object]:
    text, leaks, masks = line["text"], leaks_of(line), masks_of(line)
    places = sorted(
        (Stretch(place["start"], place["end"], "leak", leak["label"]), leak["reasoning"])
        for leak in leaks
        for place in leak["occurrences"]
    )
    layers = [[place for place, _ in places], stretches(masks, "entity")]
    # A replaced span is hidden even inside a leak, so it is drawn on top. After a rewrite it may have leaked.
    original = MarkedText(text, [mark for layer in layers[:: -1 if line["rewritten"] else 1] for mark in layer])
    passages = split_passages(text, masks)
    sides = [original.pieces(*one) for one in passages], _output_rows(line, masks, passages)
    return {
        "id": _note(line["id"]),
        "row": line["row"],
        "column": _note(line["column"]),
        "states": states_of(line),
        "error": line["error"] and _note(line["error"]),
        "direction": direction_of(text),
        "rows": [[before or [], after or []] for before, after in zip_longest(*sides)],
        "entity_labels": _labels(line["entities"]),
        "leak_labels": _labels(leaks),
        "leak_count": len(leaks),
        "leaks": list(islice(_snippets(original, passages, places, leaks), _MOST_LISTED)),
        "unlisted": max(len(places) - _MOST_LISTED, 0),
        "objections": [
            [_note(objection[part]) for part in ("value", "problem", "reasoning")]
            for objection in (line.get("detection_invalid_entities") or [])[:_MOST_LISTED]
        ],
        "repairs": line["repairs"],
    }


def _output_rows(line: RecordLine, masks: Sequence[Span], passages: Sequence[tuple[int, int]]) -> list[list[Piece]]:
    """A rewrite follows no offset of the original, so it is cut into passages of its own."""
    output = line["anonymized_text"]
    if output is None:
        return [[["No output", "gap", ""]]]
    if not line["rewritten"] and (aligned := align_output(line["text"], masks, output)):
        cuts = [*(aligned.offset_of(start) for start, _ in passages), len(output)]
        return [aligned.pieces(*one) for one in pairwise(cuts)]
    whole = MarkedText(output)
    return [whole.pieces(*one) for one in split_passages(output)]


def _snippets(
    original: MarkedText,
    passages: Sequence[tuple[int, int]],
    places: Sequence[tuple[Stretch, str]],
    leaks: Sequence[LeakEntry],
) -> Iterator[dict[str, object]]:
    """`place` is the number of the row, and of the piece in it."""
    for leak in leaks:
        if not leak["occurrences"]:
            yield {"pieces": [[_note(leak["value"]), "leak", _note(leak["label"])]], "why": _note(leak["reasoning"])}
    starts = [start for start, _ in passages]
    for place, reasoning in places:
        start = next((one.start for one in original.between(*place[:2]) if one.kind == "leak"), place.start)
        row = bisect_right(starts, start) - 1
        yield {
            "pieces": original.snippet(place.start, min(place.end, place.start + _LONGEST_NOTE), _CONTEXT),
            "why": _note(reasoning),
            "place": [row, len(original.between(starts[row], start + 1)) - 1],
        }


def _labels(spans: Sequence[SpanEntry | LeakEntry]) -> list[str]:
    return [_note(label) for label in sorted({span["label"] for span in spans})]


def _note(text: str) -> str:
    rest = f" [{counted(len(text) - _LONGEST_NOTE, 'character')} left out]" if len(text) > _LONGEST_NOTE else ""
    return display_text(text[:_LONGEST_NOTE]) + rest
