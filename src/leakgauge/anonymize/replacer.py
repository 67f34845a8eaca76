"""Replace the spans of a text, and leave every other character as it is."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from leakgauge.anonymize.fields import replace_in_fields
from leakgauge.anonymize.masked import Masked
from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.anonymize.strategies import SpanStrategy
from leakgauge.detect.known.spans import mention_behind
from leakgauge.errors import SettingsError, StepError
from leakgauge.model.document import Anonymized, Cell, Document, Edit, Trait, apply_edits
from leakgauge.model.paths import fold_name
from leakgauge.model.spans import Span

Proposals = Mapping[tuple[str, str], str]


class Replacer:
    """Thread-safe. The result depends on nothing but the settings, the key and the arguments."""

    def __init__(self, settings: StrategySettings, key: bytes | None) -> None:
        for strategy in settings.replace_strategies:
            if strategy.needs_key and not key:
                raise SettingsError(f"The {strategy.kind} strategy needs a key.")
        if settings.subject_column and not key:
            raise SettingsError("A subject column needs a key.")
        self._key = key or b""
        self._masked = Masked(settings, self._key)
        self._strategy_for = cache(settings.strategy_for)
        self._of_columns = {fold_name(name): one for name, one in settings.column_strategies.items()}

    def apply(self, text: str, spans: Sequence[Span], proposals: Proposals | None = None) -> str:
        """For a text that belongs to no row."""
        return self.anonymize(Document(0, 0, "", text), spans, proposals).text

    def anonymize(self, document: Document, spans: Sequence[Span], proposals: Proposals | None = None) -> Anonymized:
        """`spans` are sorted and disjoint. `proposals` holds an LLM's surrogates by label and value."""
        text = document.text
        gaps = zip([0, *(span.end for span in spans)], [*(span.start for span in spans), len(text)], strict=True)
        if any(span.start >= span.end for span in spans) or any(end > start for end, start in gaps):
            raise StepError("The spans to replace are empty, overlap, are out of order or lie outside the text.")
        spans = self.unmasked(text, spans)
        if spans and document.body.is_structured:
            return replace_in_fields(document, spans, partial(self._replace, proposals=proposals), self._key)
        return self._replace(document, spans, proposals)

    def unmasked(self, text: str, spans: Sequence[Span]) -> Sequence[Span]:
        """The spans without what these strategies have already masked."""
        return self._masked.cut_out_of(text, spans)

    def strategy_of_cell(self, cell: Cell) -> SpanStrategy:
        return self._choose(cell.label, cell.column)

    def strategy_of_span(self, document: Document, span: Span) -> SpanStrategy:
        return self._choose(span.label, _mention_at(document, span).column)

    def _choose(self, label: str, column: str) -> SpanStrategy:
        return self._of_columns.get(fold_name(column)) or self._strategy_for(label)

    def _replace(self, document: Document, spans: Sequence[Span], proposals: Proposals | None) -> Anonymized:
        cells = {cell: Mention.of(cell, cell.label, cell.value) for cell in document.cells}
        in_text = [_mention_at(document, span) for span in spans]
        kept = {one: one.value for one in (*cells.values(), *in_text) if Trait.MISSING in one.traits}
        kept |= {one: one.value for one in cells.values() if self._masked.is_whole(one.value.strip())}
        mentions = [one for one in dict.fromkeys([*cells.values(), *in_text]) if one not in kept]
        new = kept | self._replacements(
            RecordContext(document.text, mentions, self._key, proposals or {}, document.subject)
        )
        edits = tuple(
            Edit(span.start, span.end, span.label, new[one]) for span, one in zip(spans, in_text, strict=True)
        )
        new_cells = {cell.column: new[mention] for cell, mention in cells.items()}
        return Anonymized(apply_edits(document.text, edits), edits, new_cells)

    def _replacements(self, context: RecordContext) -> dict[Mention, str]:
        # Equal strategies share their numbering. One with a list among its options cannot be hashed.
        groups: list[tuple[SpanStrategy, list[Mention]]] = []
        for mention in context.mentions:
            chosen = self._choose(mention.label, mention.column)
            if group := next((members for one, members in groups if one is chosen or one == chosen), None):
                group.append(mention)
            else:
                groups.append((chosen, [mention]))
        replacements: dict[Mention, str] = {}
        for strategy, members in groups:
            replacements |= zip(members, self._replace_by(strategy, members, context), strict=True)
        return replacements

    def _replace_by(self, strategy: SpanStrategy, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return strategy.replace(mentions, context)


def _mention_at(document: Document, span: Span) -> Mention:
    written = document.text[span.start : span.end]
    if known := document.known and mention_behind(document.text, span, document.known):
        return Mention.of(known.cell, span.label, written)
    return Mention(span.label, written)
