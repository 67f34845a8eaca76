"""Replace the spans of a text, and leave every other character as it is."""

from collections.abc import Mapping, Sequence
from functools import cache

from leakgauge.config.strategies import StrategySettings
from leakgauge.core.records import Span
from leakgauge.errors import SettingsError, StepError
from leakgauge.strategies.base import SpanStrategy
from leakgauge.strategies.mentions import Mention, RecordContext


class Replacer:
    """Thread-safe. The result depends on nothing but the settings, the key and the arguments of `apply`."""

    def __init__(self, settings: StrategySettings, key: bytes | None) -> None:
        for strategy in settings.replace_strategies:
            if strategy.needs_key and not key:
                raise SettingsError(f"The {strategy.kind} strategy needs a key.")
        self._key = key or b""
        self._strategy_for = cache(settings.strategy_for)

    def apply(self, text: str, spans: Sequence[Span], proposals: Mapping[tuple[str, str], str] | None = None) -> str:
        """`spans` are sorted and disjoint. `proposals` holds an LLM's surrogates by label and value."""
        starts = [*(span.start for span in spans), len(text)]
        ends = [0, *(span.end for span in spans)]
        gaps = list(zip(ends, starts, strict=True))
        if any(span.start >= span.end for span in spans) or any(end > start for end, start in gaps):
            raise StepError("The spans to replace are empty, overlap, are out of order or lie outside the text.")
        mentions = [Mention(span.label, text[span.start : span.end]) for span in spans]
        replacements = self._replacements(
            RecordContext(text, list(dict.fromkeys(mentions)), self._key, proposals or {})
        )
        inserts = [*(replacements[mention] for mention in mentions), ""]
        return "".join(text[end:start] + insert for (end, start), insert in zip(gaps, inserts, strict=True))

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
