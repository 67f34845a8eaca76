"""Finds the gold spans in a row, whichever tool wrote them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from leakgauge.formats import names
from leakgauge.formats.gold import tools
from leakgauge.formats.gold.mentions import GoldError, Mention, check_offsets, parse_if_serialized
from leakgauge.formats.gold.tools import GOLD_FORMATS, GoldFormat
from leakgauge.formats.values import as_text
from leakgauge.model.document import GoldSpan
from leakgauge.model.paths import fold_name

TEXT_COLUMNS = tuple(dict.fromkeys(column for one in GOLD_FORMATS for column in one.text_columns))
ID_COLUMNS = ("data.id", "id", "doc_id")  # Label Studio numbers its tasks anew, and keeps our id in their data


def formats_to_read(named_column: str | None, *, is_gold_file: bool) -> list[GoldFormat]:
    """A field that may be something else is gold only if the user names it, or gives the file as gold."""
    if not named_column:
        return [one for one in GOLD_FORMATS if is_gold_file or one.is_plainly_gold]
    return _formats_in(named_column) or [replace(tools.NATIVE, column=named_column)]


def _formats_in(column: str) -> list[GoldFormat]:
    return [one for one in GOLD_FORMATS if fold_name(one.column) == fold_name(column)]


def read_gold_spans(
    cells: Mapping[str, object],
    formats: Sequence[GoldFormat],
    text: str,
    column: str,
    *,
    only_text: bool,
    file_has_spans: bool,
) -> tuple[GoldSpan, ...] | None:
    """The union of all annotators' spans, or None for a record that is unlabelled."""
    found = _find_mentions(cells, formats)
    if found is None and file_has_spans and _is_confirmed_without_spans(cells):
        found = tools.NATIVE, []
    if found is None:
        return None
    own_column = names.first_present(cells, found[0].text_columns)
    if not (fold_name(own_column) == fold_name(column) if own_column else only_text):
        return None
    return unite(GoldSpan(one.start, one.end, one.label, one.needs_masking) for one in check_offsets(found[1], text))


def unite(spans: Iterable[GoldSpan]) -> tuple[GoldSpan, ...]:
    """Equal spans count once. One that any annotator would mask needs masking."""
    return tuple({(one.start, one.end, one.label): one for one in sorted(spans)}.values())


def read_predicted_mentions(cells: Mapping[str, object]) -> tuple[list[Mention], bool] | None:
    """The spans, and whether they were checked against a text in the row. None if it does not say what was found."""
    found = _find_mentions(cells, sorted(GOLD_FORMATS, key=lambda one: not one.is_tool_output))
    if found is None or _has_failed(cells) or (not found[1] and _has_unreadable_spans(cells, found[0])):
        return None
    column = names.first_present(cells, found[0].text_columns)
    text = as_text(names.cell(cells, column), column) if column else ""
    return check_offsets(found[1], text or None), bool(text)


def _has_unreadable_spans(cells: Mapping[str, object], empty: GoldFormat) -> bool:
    """An empty list of classes under `label` must not read as "no spans" beside spans in a layout that is not known."""
    if empty not in tools.DOCCANO:
        return False
    values = (parse_if_serialized(value) for name, value in cells.items() if fold_name(name) != "comments")
    return any(isinstance(value, list) and any(isinstance(item, dict) for item in value) for value in values)


def is_only_predicted(cells: Mapping[str, object]) -> bool:
    """Whether the row's gold is a Label Studio prediction, for want of an annotation."""
    try:
        found = _find_mentions(cells, GOLD_FORMATS)
    except GoldError:
        return False
    return found is not None and found[0] is tools.PREDICTIONS


def holds_spans(column: str, value: object) -> bool | None:
    """True for spans, sound or not. False for something else under a gold format's name. None if it does not show."""
    formats = _formats_in(column)
    if not formats or _is_blank(value) or parse_if_serialized(value) == []:
        return None
    try:
        return _find_mentions({column: value}, formats) is not None
    except GoldError:
        return True


def _find_mentions(
    cells: Mapping[str, object], formats: Sequence[GoldFormat]
) -> tuple[GoldFormat, list[Mention]] | None:
    if tools.is_discarded(cells) or ("anonymized_text" in cells and _has_failed(cells)):
        return None
    by_fold = {fold_name(name): value for name, value in cells.items()}
    for gold_format in formats:
        value = by_fold.get(fold_name(gold_format.column))
        if not _is_blank(value) and (mentions := gold_format.read(parse_if_serialized(value))) is not None:
            return gold_format, mentions
    return None


def _is_confirmed_without_spans(cells: Mapping[str, object]) -> bool:
    has_no_field = all(names.cell(cells, one.column) is names.MISSING for one in GOLD_FORMATS)  # null is unlabelled
    return has_no_field and tools.is_confirmed(cells) and not tools.is_discarded(cells)


def _has_failed(cells: Mapping[str, object]) -> bool:
    """In a records.jsonl, an error beside an anonymized text is the judge's, so the entities are still valid."""
    return bool(cells.get("error")) and cells.get("anonymized_text") is None


def _is_blank(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().casefold() in ("", "null", "none", "nan")
    return value is None or value is names.MISSING or (isinstance(value, float) and math.isnan(value))
