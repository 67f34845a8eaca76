"""Replace the spans of a text, and leave every other character as it is."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from leakgauge.config.strategies import StrategySettings
from leakgauge.core.records import Anonymized, Cell, Edit, Record, Span, apply_edits
from leakgauge.errors import SettingsError, StepError
from leakgauge.io.tables import names
from leakgauge.runtime.json_replacing import replace_in_json
from leakgauge.strategies.base import SpanStrategy
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.text.json_text.document import parse_json
from leakgauge.text.known.spans import mention_behind

Proposals = Mapping[tuple[str, str], str]


class _Value(NamedTuple):
    mention: Mention
    column: str = ""
    """The typed column that it comes from, which may have a strategy of its own."""


class Replacer:
    """Thread-safe. The result depends on nothing but the settings, the key and the arguments."""

    def __init__(self, settings: StrategySettings, key: bytes | None) -> None:
        for strategy in settings.replace_strategies:
            if strategy.needs_key and not key:
                raise SettingsError(f"The {strategy.kind} strategy needs a key.")
        if settings.subject_column and not key:
            raise SettingsError("A subject column needs a key.")
        self._key = key or b""
        self._strategy_for = cache(settings.strategy_for)
        self._of_columns = {names.fold(name): one for name, one in settings.column_strategies.items()}

    def apply(self, text: str, spans: Sequence[Span], proposals: Proposals | None = None) -> str:
        """For a text that belongs to no row."""
        return self.anonymize(Record(0, 0, "", text), spans, proposals).text

    def anonymize(self, record: Record, spans: Sequence[Span], proposals: Proposals | None = None) -> Anonymized:
        """`spans` are sorted and disjoint. `proposals` holds an LLM's surrogates by label and value."""
        text = record.text
        gaps = zip([0, *(span.end for span in spans)], [*(span.start for span in spans), len(text)], strict=True)
        if any(span.start >= span.end for span in spans) or any(end > start for end, start in gaps):
            raise StepError("The spans to replace are empty, overlap, are out of order or lie outside the text.")
        if spans and (document := parse_json(text)):
            return replace_in_json(document, record, spans, partial(self._replace, proposals=proposals), self._key)
        return self._replace(record, spans, proposals)

    def strategy_of_cell(self, cell: Cell) -> SpanStrategy:
        return self._choose(cell.label, cell.column)

    def strategy_of_span(self, record: Record, span: Span) -> SpanStrategy:
        return self._choose(span.label, _value_at(record, span).column)

    def _choose(self, label: str, column: str) -> SpanStrategy:
        return self._of_columns.get(names.fold(column)) or self._strategy_for(label)

    def _replace(self, record: Record, spans: Sequence[Span], proposals: Proposals | None) -> Anonymized:
        cells = {cell.column: _Value(Mention(cell.label, cell.value, cell.value), cell.column) for cell in record.cells}
        values = [_value_at(record, span) for span in spans]
        distinct = list(dict.fromkeys([*cells.values(), *values]))
        mentions = list(dict.fromkeys(value.mention for value in distinct))
        context = RecordContext(record.text, mentions, self._key, proposals or {}, record.subject)
        replacements = self._replacements(distinct, context)
        edits = tuple(
            Edit(span.start, span.end, span.label, replacements[value])
            for span, value in zip(spans, values, strict=True)
        )
        replaced_cells = {column: replacements[value] for column, value in cells.items()}
        return Anonymized(apply_edits(record.text, edits), edits, replaced_cells)

    def _replacements(self, values: Sequence[_Value], context: RecordContext) -> dict[_Value, str]:
        # Equal strategies share their numbering. One with a list among its options cannot be hashed.
        groups: list[tuple[SpanStrategy, list[_Value]]] = []
        for value in values:
            chosen = self._choose(value.mention.label, value.column)
            if group := next((members for one, members in groups if one is chosen or one == chosen), None):
                group.append(value)
            else:
                groups.append((chosen, [value]))
        replacements: dict[_Value, str] = {}
        for strategy, members in groups:
            mentions = list(dict.fromkeys(value.mention for value in members))
            replaced = dict(zip(mentions, strategy.replace(mentions, context), strict=True))
            replacements |= {value: replaced[value.mention] for value in members}
        return replacements


def _value_at(record: Record, span: Span) -> _Value:
    written = record.text[span.start : span.end]
    if known := record.known and mention_behind(record.text, span, record.known):
        return _Value(Mention(span.label, written, known.cell.value), known.cell.column)
    return _Value(Mention(span.label, written))
