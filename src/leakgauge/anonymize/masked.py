"""Finds what the run's strategies have already written in a text, so that it is not masked a second time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from string import Formatter

from leakgauge.anonymize.settings import StrategySettings
from leakgauge.anonymize.strategies import Annotate, Encrypt, Generalize, Hash, Mask, Placeholder, Redact, SpanStrategy
from leakgauge.detect.corrections.boundaries import parts_outside
from leakgauge.model.labels import LABELS
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.model.spans import Span, SpanIndex

# A number that lies further beyond the count of a text's placeholders may be the value itself: [PIN_4242].
_SKIPPED_NUMBERS = 28
_KEYED_DIGITS = 18
_AGE_BAND = re.compile(r"\b(?:([1-8]?)0-(?:\1)9\b|90\+)")
_POSTCODE_AREA = re.compile(r"(?<![\w*])(?:[0-9]{2,3}|[A-Z]{1,2}[0-9][A-Z0-9]?)\*\*")


class Masked:
    """Surrogates are not found: only a conversation knows them from real values."""

    def __init__(self, settings: StrategySettings, key: bytes) -> None:
        self._strategies = settings.replace_strategies
        self._strategy_for = cache(settings.strategy_for)
        self._is_keyed = bool(settings.subject_column)
        self._key = key if any(isinstance(one, Encrypt) for one in self._strategies) else None

    def cut_out_of(self, text: str, spans: Sequence[Span]) -> Sequence[Span]:
        """A value beside a stand-in is still masked."""
        if not spans:
            return spans
        certain = SpanIndex([*self._tokens(text), *self._filled(text)])
        remnants = cache(lambda label: SpanIndex(self._remnants(text, label)))
        kept: list[Span] = []
        for span in spans:
            if not remnants(span.label).holds(span):
                touched = certain.touching(span)
                kept += parts_outside(text, span, touched) if touched else (span,)
        return kept

    def is_whole(self, value: str) -> bool:
        """Whether it is one stand-in and nothing else."""
        return any((one.start, one.end) == (0, len(value)) for one in (*self._tokens(value), *self._filled(value)))

    def _tokens(self, text: str) -> Iterator[Span]:
        """Only those that the key opens."""
        if self._key and ":enc" in text.lower():
            from leakgauge.anonymize.tokens import TOKEN, TokenCipher, TokenError

            cipher = TokenCipher(self._key)
            for token in TOKEN.finditer(text):
                with suppress(TokenError):
                    cipher.decrypt(token)
                    yield Span(*token.span(), "")

    def _filled(self, text: str) -> Iterator[Span]:
        for strategy in self._strategies:
            found = list(re.finditer(pattern, text)) if (pattern := self._pattern(strategy)) else []
            for one in found:
                number = one.groupdict().get("number") or "0"
                if int(number) <= len(found) + _SKIPPED_NUMBERS or (self._is_keyed and len(number) == _KEYED_DIGITS):
                    yield Span(*one.span(), "")

    def _pattern(self, strategy: SpanStrategy) -> str | None:
        if not isinstance(strategy, Redact | Generalize | Placeholder | Hash | Annotate):
            return None
        if strategy.reveals_values and not all(one.reveals_values for one in self._strategies):
            return None
        length = strategy.length if isinstance(strategy, Hash) else 0
        return _pattern_of(strategy.template, length)

    def _remnants(self, text: str, label: str) -> list[Span]:
        """What the label's strategy leaves of a value. A longer value that holds one is a real one."""
        strategy, pattern = self._strategy_for(label), None
        if isinstance(strategy, Generalize):
            pattern = {"age": _AGE_BAND, "demographic": _AGE_BAND, "postcode": _POSTCODE_AREA}.get(label)
        elif isinstance(strategy, Mask) and not strategy.character.isalnum():
            pattern = _overwritten(strategy)
        return [Span(*one.span(), "") for one in pattern.finditer(text)] if pattern else []


def _overwritten(mask: Mask) -> re.Pattern[str]:
    """Fewer than four signs may be Markdown's emphasis, before a real value."""
    sign, gap = re.escape(mask.character), r"[ ./:()@-]{0,2}"
    separator = gap if mask.keep_separators else ""
    kept = rf"(?:{separator}[^\W_](?:{gap}[^\W_]){{{mask.keep_last - 1}}}(?![^\W_]))?" if mask.keep_last else ""
    return re.compile(rf"{sign}(?:{separator}{sign}){{3,}}+{kept}")


@cache
def _pattern_of(template: str, digest_length: int) -> str | None:
    """None where nothing but the field would mark it, as with the template `{number}`."""
    labels = "|".join((*LABELS, *PERSONAL_FACTS))
    fields = {
        "label": f"(?:{labels})",
        "LABEL": f"(?:{labels.upper()})",
        "number": "(?P<number>[1-9][0-9]{0,17}+)",
        "digest": f"(?![0-9]{{{digest_length}}})[0-9a-f]{{{digest_length}}}",
        "value": ".{1,200}?",
    }
    parts = [(literal, name) for literal, name, _, _ in Formatter().parse(template)]
    if not any(re.search(r"[^\W_]", literal) or name in ("label", "LABEL") for literal, name in parts):
        return None
    pattern = ""
    for literal, name in parts:
        pattern += re.escape(literal) + fields.get(name or "", "")
        if name == "number":
            fields[name] = "(?P=number)"
    opening = r"(?<![^\W_])" if parts[0][0][:1].isalnum() or not parts[0][0] else ""
    return opening + pattern + r"(?:(?<![^\W_])|(?![^\W_]))"
