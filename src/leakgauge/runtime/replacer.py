"""Replace the spans of a text, and leave every other character as it is."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from leakgauge.config.strategies import StrategySettings
from leakgauge.core.records import Anonymized, Edit, Record, Span, apply_edits
from leakgauge.errors import SettingsError, StepError
from leakgauge.runtime.json_replacing import replace_in_json
from leakgauge.strategies.base import SpanStrategy
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.text.json_text.document import parse_json

Proposals = Mapping[tuple[str, str], str]


class Replacer:
    """Thread-safe. The result depends on nothing but the settings, the key and the arguments."""

    def __init__(self, settings: StrategySettings, key: bytes | None) -> None:
        for strategy in settings.replace_strategies:
            if strategy.needs_key and not key:
                raise SettingsError(f"The {strategy.kind} strategy needs a key.")
        self._key = key or b""
        self._strategy_for = cache(settings.strategy_for)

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

    def _replace(self, record: Record, spans: Sequence[Span], proposals: Proposals | None) -> Anonymized:
        text = record.text
        cells = {cell.column: Mention(cell.label, cell.value, cell.value) for cell in record.cells}
        mentions = [Mention(span.label, text[span.start : span.end]) for span in spans]
        distinct = list(dict.fromkeys([*cells.values(), *mentions]))
        replacements = self._replacements(RecordContext(text, distinct, self._key, proposals or {}, record.subject))
        edits = tuple(
            Edit(span.start, span.end, mention.label, replacements[mention])
            for span, mention in zip(spans, mentions, strict=True)
        )
        return Anonymized(apply_edits(text, edits), edits, {column: replacements[one] for column, one in cells.items()})

    def _replacements(self, context: RecordContext) -> dict[Mention, str]:
        # Equal strategies share their numbering. One with a list among its options cannot be hashed.
        groups: list[tuple[SpanStrategy, list[Mention]]] = []
        for mention in context.mentions:
            chosen = self._strategy_for(mention.label)
            if group := next((mentions for one, mentions in groups if one is chosen or one == chosen), None):
                group.append(mention)
            else:
                groups.append((chosen, [mention]))
        replacements: dict[Mention, str] = {}
        for strategy, mentions in groups:
            replacements.update(zip(mentions, strategy.replace(mentions, context), strict=True))
        return replacements
