"""A record as the review page shows it. Its text is cut here, so the page's script never counts characters."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from leakgauge.results.lines import LeakEntry, RecordLine, SpanEntry
from leakgauge.results.report.worst import leaks_of, states_of
from leakgauge.results.wording import counted
from leakgauge.text.escape import printable

LONGEST_TEXT = 40_000
_LONGEST_NOTE = 500
_MOST_LEAKS = 200
_CONTEXT = 80
_Mark = tuple[int, int, str, str]
"""Start, end, kind and label."""


def describe_card(line: RecordLine) -> dict[str, object]:
    leaks, anonymized = leaks_of(line), line["anonymized_text"]
    return {
        "id": _display_text(line["id"]),
        "row": line["row"],
        "column": _display_text(line["column"]),
        "states": states_of(line),
        "error": line["error"] and _display_text(line["error"]),
        "pieces": list(_pieces(line)),
        "anonymized": anonymized and _display_text(anonymized, LONGEST_TEXT),
        "entity_labels": _labels(line["entities"]),
        "leak_labels": _labels(leaks),
        "leak_count": len(leaks),
        "leaks": [
            [_display_text(leak[part]) for part in ("value", "label", "reasoning")] for leak in leaks[:_MOST_LEAKS]
        ],
        "doubts": [
            [_display_text(doubt[part]) for part in ("value", "problem", "reasoning")]
            for doubt in (line.get("detection_invalid_entities") or [])[:_MOST_LEAKS]
        ],
        "repairs": line["repairs"],
    }


def _pieces(line: RecordLine) -> Iterator[list[str]]:
    """[text], [text, "entity" or "leak", label], or [note, "gap", ""]. A later mark covers an earlier one."""
    text = line["text"]
    masked = [*line["entities"], *line["repaired_entities"]]
    entities = [(one["start"], one["end"], "entity", one["label"]) for one in masked]
    leaks = [
        (place["start"], place["end"], "leak", leak["label"])
        for leak in leaks_of(line)
        for place in leak["occurrences"]
    ]
    # A replaced span is hidden even inside a leak, so it is drawn on top. After a rewrite it may have leaked.
    marks = [*entities, *leaks] if line["rewritten"] else [*leaks, *entities]
    marks += _omitted_stretches(len(text), leaks)
    cuts = sorted({0, len(text), *(edge for mark in marks for edge in mark[:2])})
    places = {cut: place for place, cut in enumerate(cuts)}
    owners: list[_Mark | None] = [None] * (len(cuts) - 1)
    for mark in marks:
        first, last = places[mark[0]], places[mark[1]]
        owners[first:last] = [mark] * (last - first)
    place = 0
    for owner, run in groupby(owners):
        start, place = cuts[place], place + len(list(run))
        if owner is None:
            yield [_display_text(text[start : cuts[place]], LONGEST_TEXT)]
        elif owner[2] == "gap":
            yield [_omission_note(cuts[place] - start), "gap", ""]
        else:
            yield [_display_text(text[start : cuts[place]], LONGEST_TEXT), owner[2], _display_text(owner[3])]


def _omitted_stretches(length: int, leaks: list[_Mark]) -> Iterator[_Mark]:
    """Of a very long text, only the opening and the surroundings of the leaks are shown."""
    if length <= LONGEST_TEXT:
        return
    around = [(start - _CONTEXT, min(end, start + _CONTEXT) + _CONTEXT) for start, end, *_ in leaks[:_MOST_LEAKS]]
    reached = 0
    for (_, end), (start, _) in pairwise([*sorted([(0, LONGEST_TEXT // 4), *around]), (length, length)]):
        reached = max(reached, end)
        if reached < start:
            yield reached, start, "gap", ""


def _labels(spans: Sequence[SpanEntry | LeakEntry]) -> list[str]:
    return [_display_text(label) for label in sorted({span["label"] for span in spans})]


def _display_text(text: str, longest: int = _LONGEST_NOTE) -> str:
    rest = f" {_omission_note(len(text) - longest)}" if len(text) > longest else ""
    return printable(text[:longest].replace("\r\n", "\n")) + rest


def _omission_note(characters: int) -> str:
    return f"[{counted(characters, 'character')} left out]"
