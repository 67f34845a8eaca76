"""Decides which of a file's labels may be shown.

Labels reach reports, the history and the tags of the output, and a mis-shaped file has values in their place. A span
whose label is not plainly one keeps its offsets, and is labelled `other`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from leakgauge.config.detection import DetectorSettings
from leakgauge.config.input import InputSettings
from leakgauge.core.labels import OTHER, canonical, resolve
from leakgauge.io.gold.label_words import is_label_word, is_personal_name, words_of

_MOST_CHARACTERS = 64
_MOST_WORDS = 8
_MOST_DIGITS = 2
_MOST_LABELS = 1000
_MANY_LABELS = 20
_MOSTLY = 0.75
_SELDOM = 0.05
_WELL_FORMED = re.compile(r"[^\W\d_][^\W\d]*\d*(?:[ ./:&-]{1,3}[^\W\d]+\d*|(?<=\d)[^\W\d]+)*")


class LabelUse(NamedTuple):
    label: str
    value: str
    """What the span covers. Like `text`, it is empty where the file does not say."""
    text: str


@dataclass
class _Evidence:
    uses: int = 0
    as_own_value: int = 0
    in_text: int = 0
    values: set[str | int] = field(default_factory=set)
    """The first two that differ."""

    def add(self, use: LabelUse) -> None:
        self.uses += 1
        is_own_value = _letters(use.label) == _letters(use.value)
        self.as_own_value += is_own_value
        self.in_text += is_own_value or _occurs_in(use.text, use.label, any_case=True)
        if len(self.values) < 2:
            self.values.add(use.value or self.uses)

    def shows_a_value(self, label: str) -> bool:
        if _has_only_label_words(label):
            return self.as_own_value > _MOSTLY * self.uses
        return self.in_text > _MOSTLY * self.uses or self.as_own_value > _SELDOM * self.uses


def declared_labels(settings: InputSettings, others: Iterable[str] = ()) -> frozenset[str]:
    """The labels that the user has named, in canonical form."""
    named = list(others)
    if isinstance(settings, DetectorSettings):
        named += [*(settings.entity_labels or ()), *settings.label_aliases, *settings.label_aliases.values()]
        named += [*settings.patterns, *settings.thresholds, *(settings.deny if isinstance(settings.deny, dict) else ())]
    return frozenset(filter(None, map(canonical, named)))


class LabelFilter:
    """Judges a label by all its uses in the input, which it reads through when it first meets an unknown one."""

    def __init__(self, read_uses: Callable[[], Iterable[LabelUse]], declared: frozenset[str]) -> None:
        self._read_uses = read_uses
        self._declared = declared

    def safe_label(self, label: str) -> str:
        return label if _is_known(label, self._declared) or label in self._verdict[0] else OTHER

    def safe_label_in(self, use: LabelUse) -> str:
        """For a file without texts, once a span has been joined to its record."""
        label = self.safe_label(use.label)
        is_in_text = not _has_only_label_words(label) and _occurs_in(use.text, label, any_case=False)
        return (
            OTHER
            if not _is_known(label, self._declared) and (is_in_text or _letters(label) == _letters(use.value))
            else label
        )

    def warnings(self) -> list[str]:
        if not (replaced := self._verdict[1]):
            return []
        return [
            f"Spans whose label may be a value, and is replaced by '{OTHER}': {replaced:,}. "
            "Check the order of each span's fields, or name your own labels in label_aliases."
        ]

    @cached_property
    def _verdict(self) -> tuple[set[str], int]:
        """The unknown labels that pass, and the number of spans whose label does not."""
        found: dict[str, _Evidence] = {}
        unknown: Counter[bool] = Counter()
        for use in self._read_uses():
            if not _is_known(use.label, self._declared):
                is_candidate = _is_well_formed(use.label) and (use.label in found or len(found) < _MOST_LABELS)
                unknown[is_candidate] += 1
                if is_candidate:
                    found.setdefault(use.label, _Evidence()).add(use)
        left = {label: one for label, one in found.items() if not one.shows_a_value(label) and not _is_a_name(label)}
        # Where many labels are values, or few recur, the rest are suspect too.
        is_misshapen = 2 * sum(one.uses for one in left.values()) <= unknown.total()
        is_misshapen |= len(found) > max(_MANY_LABELS, unknown[True] // 3)
        passed = {label for label, one in left.items() if _is_plain(label, len(one.values) > 1, is_misshapen)}
        return passed, unknown.total() - sum(found[label].uses for label in passed)


def _is_plain(label: str, recurs: bool, file_is_misshapen: bool) -> bool:
    """`recurs` says that it labels different values."""
    if _has_only_label_words(label):
        return True
    words = words_of(label)
    has_label_word = any(map(is_label_word, words))
    if file_is_misshapen:
        return recurs and has_label_word and " " not in label
    if " " in label or "." in label:  # as in a name, a phrase or a host
        return recurs and has_label_word
    is_cased_as_code = label.islower() or label[:2].isupper() or label.isupper() or (has_label_word and len(words) > 1)
    return is_cased_as_code or recurs


def _is_a_name(label: str) -> bool:
    """One name beside a label word, as in GRANT_NUMBER, is most likely an ordinary word."""
    words = words_of(label)
    is_code = " " not in label and any(map(is_label_word, words))
    return sum(map(is_personal_name, words)) > is_code


def _is_well_formed(label: str) -> bool:
    is_short = len(label) <= _MOST_CHARACTERS and len(words_of(label)) <= _MOST_WORDS
    return is_short and sum(map(str.isnumeric, label)) <= _MOST_DIGITS and bool(_WELL_FORMED.fullmatch(label))


def _occurs_in(text: str, label: str, *, any_case: bool) -> bool:
    """As whole words, but not as a field's name, as in `IPP: 123`."""
    words = r"[\W_]{1,3}".join(map(re.escape, re.split(r"[\W_]+", label)))
    edge = "[A-Za-z]"  # not \b, as some scripts put no space between words
    pattern = rf"(?<!{edge}){words}(?!{edge})" + (r"""(?!["']? ?[:=#])""" if label.isupper() or "_" in label else "")
    return re.search(pattern, text, re.IGNORECASE if any_case else 0) is not None


@lru_cache(maxsize=_MOST_LABELS)
def _has_only_label_words(label: str) -> bool:
    words = words_of(label)
    return bool(words) and all(map(is_label_word, words))


@lru_cache(maxsize=_MOST_LABELS)
def _is_known(label: str, declared: frozenset[str]) -> bool:
    return resolve(label) is not None or canonical(label) in declared


def _letters(value: str) -> str:
    return re.sub(r"[\W_]+", "", value[: 2 * _MOST_CHARACTERS].casefold())
