"""Tells a file's labels from values in their place, by their spelling and by how they are used."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from leakgauge.formats.gold.label_words import is_label_word, is_personal_name, is_street_word, words_of
from leakgauge.model.labels import canonical, resolve

_MOST_CHARACTERS = 64
_MOST_WORDS = 8
_MOST_DIGITS = 2
_MOST_LABELS = 1000
_MANY_LABELS = 20
_LONGEST_ACRONYM = 4
_MOSTLY = 0.75
_SELDOM = 0.05
_WELL_FORMED = re.compile(
    r"[(\[]?[^\W\d_][^\W\d]*\d*(?:[ ./:&()\[\]'\u2019-]{1,3}[^\W\d]+\d*|(?<=\d)[^\W\d]+)*[.)\]]{0,2}"
)


class LabelUse(NamedTuple):
    label: str
    value: str
    """What the span covers. Like `text`, it is empty where the file does not say."""
    text: str


@dataclass(frozen=True)
class Verdict:
    """Labels are given by their `label_key`."""

    shown: frozenset[str]
    recurring: frozenset[str]
    hidden_spans: int

    def is_contradicted_by(self, use: LabelUse) -> bool:
        """For a file without texts, once a span has been joined to its record."""
        label = use.label
        if _is_own_value(use):
            return True
        if _is_small_number(label) or _has_only_label_words(label):
            return False
        is_ordinary_word = label.islower() and label_key(label) in self.recurring
        return any(one[0] == label for one in _occurrences(use.value if is_ordinary_word else use.text, label)) or (
            not is_ordinary_word and _stands_as_a_name(use.text, label)
        )


@dataclass
class _Evidence:
    label: str
    """Its first spelling."""
    uses: int = 0
    as_own_value: int = 0
    in_text: int = 0
    as_a_name: int = 0
    values: set[str | int] = field(default_factory=set)
    """The first two that differ."""

    @property
    def recurs(self) -> bool:
        return len(self.values) > 1

    def add(self, use: LabelUse) -> None:
        self.uses += 1
        self.as_own_value += _is_own_value(use)
        if len(self.values) < 2:
            self.values.add(use.value or self.uses)
        if not _has_only_label_words(self.label) and _occurrences(use.text, use.label):
            self.in_text += 1
            self.as_a_name += bool(_occurrences(use.value, use.label)) or _stands_as_a_name(use.text, use.label)

    def shows_a_value(self) -> bool:
        if _has_only_label_words(self.label):
            return self.as_own_value > _MOSTLY * self.uses
        # A role stands beside the values that it labels, as in "the surgeon Nora".
        in_text = 0 if _is_small_number(self.label) else self.as_a_name if self.recurs else self.in_text
        return in_text > _MOSTLY * self.uses or self.as_own_value > _SELDOM * self.uses


def judge_labels(uses: Iterable[LabelUse], declared: frozenset[str]) -> Verdict:
    known: set[str] = set()
    found: dict[str, _Evidence] = {}
    unknown: Counter[bool] = Counter()
    for use in uses:
        key = label_key(use.label)
        if is_known(use.label, declared):
            known.add(key)
            continue
        is_candidate = key in found or (_is_well_formed(use.label) and len(found) < _MOST_LABELS)
        unknown[is_candidate] += 1
        if is_candidate:
            found.setdefault(key, _Evidence(use.label)).add(use)
    left = {key: one for key, one in found.items() if not one.shows_a_value() and not _is_a_name(one.label)}
    # Where many labels are values, or few recur, the rest are suspect too.
    is_misshapen = 2 * sum(one.uses for one in left.values()) <= unknown.total()
    is_misshapen |= len(found) > max(_MANY_LABELS, unknown[True] // 3)
    passed = {key for key, one in left.items() if _is_plain(one.label, one.recurs, is_misshapen)}
    return Verdict(
        shown=frozenset(known | passed),
        recurring=frozenset(key for key in passed if found[key].recurs),
        hidden_spans=unknown.total() - sum(found[key].uses for key in passed),
    )


@lru_cache(maxsize=_MOST_LABELS)
def label_key(label: str) -> str:
    """The same for all spellings that are scored as one label."""
    return re.sub(r"[\W_]+", "_", label.casefold()).strip("_") or label


@lru_cache(maxsize=_MOST_LABELS)
def is_known(label: str, declared: frozenset[str]) -> bool:
    """An alias matches with or without separators."""
    return resolve(label) is not None or canonical(label).replace("_", "") in {one.replace("_", "") for one in declared}


def _is_plain(label: str, recurs: bool, file_is_misshapen: bool) -> bool:
    """`recurs` says that it labels different values."""
    if _has_only_label_words(label):
        return True
    if _is_small_number(label):
        return not file_is_misshapen and (recurs or len(label) == 1)
    words = words_of(label)
    has_label_word = any(map(is_label_word, words))
    if file_is_misshapen:
        return recurs and has_label_word and " " not in label
    if re.search(r"[ .('\u2019]", label):  # as in a name, a phrase or a host
        return recurs and has_label_word
    is_cased_as_code = label.islower() or label[:2].isupper() or label.isupper() or (has_label_word and len(words) > 1)
    return is_cased_as_code or recurs


def _is_a_name(label: str) -> bool:
    """Of a person or a street. One name beside a label word, as in GRANT_NUMBER, is most likely an ordinary word."""
    words = words_of(label)
    if any(map(is_street_word, words[1:] if label.isupper() else words)) and not _has_only_label_words(label):
        return True
    is_code = not re.search(r"[ ('\u2019]", label) and any(map(is_label_word, words))
    return sum(map(is_personal_name, words)) > is_code


def _is_small_number(label: str) -> bool:
    return label.isdecimal() and len(label) <= _MOST_DIGITS


def _is_well_formed(label: str) -> bool:
    is_short = len(label) <= _MOST_CHARACTERS and len(words_of(label)) <= _MOST_WORDS
    has_few_digits = is_short and sum(map(str.isnumeric, label)) <= _MOST_DIGITS
    return has_few_digits and bool(label.isdecimal() or _WELL_FORMED.fullmatch(label))


def _occurrences(text: str, label: str) -> list[re.Match[str]]:
    """As whole words in any case, but not as a field's name, as in `IPP: 123`."""
    words = r"[\W_]{1,3}".join(map(re.escape, re.findall(r"[^\W_]+", label)))
    edge = "[A-Za-z]"  # not \b, as some scripts put no space between words
    pattern = rf"(?<!{edge}){words}(?!{edge})" + (r"""(?!["']? ?[:=#])""" if label.isupper() or "_" in label else "")
    return list(re.finditer(pattern, text, re.IGNORECASE))


def _stands_as_a_name(text: str, label: str) -> bool:
    """Whether the text has it with a capital that the start of a sentence does not explain, or in a caseless script."""

    def is_name(found: re.Match[str]) -> bool:
        word, before = found[0], text[max(found.start() - 3, 0) : found.start()].rstrip(" ")
        if word.islower() or (word.isupper() and len(word) <= _LONGEST_ACRONYM):
            return False
        return word == label or before[-1:] not in ".!?\n"

    return any(map(is_name, _occurrences(text, label)))


@lru_cache(maxsize=_MOST_LABELS)
def _has_only_label_words(label: str) -> bool:
    words = words_of(label)
    return bool(words) and all(map(is_label_word, words))


def _is_own_value(use: LabelUse) -> bool:
    return _letters(use.label) == _letters(use.value)


def _letters(value: str) -> str:
    return re.sub(r"[\W_]+", "", value[: 2 * _MOST_CHARACTERS].casefold())
