"""Finds the gold spans in a row, whichever tool wrote them."""

import math
from collections.abc import Mapping, Sequence

from leakgauge.core.records import GoldSpan, Span
from leakgauge.io.gold import label_studio, span_lists, tab
from leakgauge.io.gold.mentions import GoldError, GoldFormat, Mention, parse_if_serialized
from leakgauge.io.gold.offsets import check_offsets
from leakgauge.io.tables import names
from leakgauge.io.tables.values import as_text

GOLD_FORMATS = [
    span_lists.NATIVE,
    span_lists.AI4PRIVACY,
    span_lists.ENTITIES,
    span_lists.DOCCANO,
    span_lists.OLD_DOCCANO,
    tab.TAB,
    label_studio.ANNOTATIONS,
    label_studio.PREDICTIONS,
]
TEXT_COLUMNS = tuple(dict.fromkeys(column for one in GOLD_FORMATS for column in one.text_columns))
ID_COLUMNS = ("data.id", "id", "doc_id")  # Label Studio numbers its tasks anew, and keeps our id in their data


def read_gold_spans(
    cells: Mapping[str, object], formats: Sequence[GoldFormat], text: str, column: str, *, only_text: bool
) -> tuple[GoldSpan, ...] | None:
    """The union of all annotators' spans. One that any of them would mask needs masking."""
    found = _find_mentions(cells, formats)
    if found is None:
        return None
    own_column = names.first_present(cells, found[0].text_columns)
    if not (names.fold(own_column) == names.fold(column) if own_column else only_text):
        return None
    needs_masking: dict[tuple[int, int, str], bool] = {}
    for one in check_offsets(found[1], text):
        key = (one.start, one.end, one.label)
        needs_masking[key] = needs_masking.get(key, False) or one.needs_masking
    return tuple(sorted(GoldSpan(*key, needed) for key, needed in needs_masking.items()))


def read_predicted_spans(cells: Mapping[str, object]) -> tuple[Span, ...] | None:
    found = _find_mentions(cells, GOLD_FORMATS)
    if found is None or _has_failed(cells):
        return None
    column = names.first_present(cells, found[0].text_columns)
    text = as_text(names.cell(cells, column), column) if column else ""
    spans = {(one.start, one.end, one.label): one.score for one in check_offsets(found[1], text or None)}
    return tuple(sorted(Span(*key, score) for key, score in spans.items()))


def is_only_predicted(cells: Mapping[str, object]) -> bool:
    """Whether the row's gold is a Label Studio prediction, for want of an annotation."""
    try:
        found = _find_mentions(cells, GOLD_FORMATS)
    except GoldError:
        return False
    return found is not None and found[0] is label_studio.PREDICTIONS


def holds_spans(column: str, value: object) -> bool | None:
    """True for spans, sound or not. False for something else under a gold format's name. None if it does not show."""
    formats = [one for one in GOLD_FORMATS if names.fold(one.column) == names.fold(column)]
    if not formats or _is_blank(value) or parse_if_serialized(value) == []:
        return None
    try:
        return _find_mentions({column: value}, formats) is not None
    except GoldError:
        return True


def _find_mentions(
    cells: Mapping[str, object], formats: Sequence[GoldFormat]
) -> tuple[GoldFormat, list[Mention]] | None:
    if "anonymized_text" in cells and _has_failed(cells):
        return None
    by_fold = {names.fold(name): value for name, value in cells.items()}
    for gold_format in formats:
        value = by_fold.get(names.fold(gold_format.column))
        if not _is_blank(value) and (mentions := gold_format.read(parse_if_serialized(value))) is not None:
            return gold_format, mentions
    return None


def _has_failed(cells: Mapping[str, object]) -> bool:
    """In a records.jsonl, an error beside an anonymized text is the judge's, so the entities are still valid."""
    return bool(cells.get("error")) and cells.get("anonymized_text") is None


def _is_blank(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().casefold() in ("", "null", "none", "nan")
    return value is None or value is names.MISSING or (isinstance(value, float) and math.isnan(value))
