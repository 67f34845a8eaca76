"""The ways in which a model writes a stand-in, and where they stand in a text."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from leakgauge.anonymize.surrogates.characters import match_case
from leakgauge.anonymize.surrogates.names import is_made_up
from leakgauge.model.json_values import escape
from leakgauge.model.labels import root
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import is_word_edge

Kind = Literal["code", "surrogate", "name part", "one way"]
LOOK_BEHIND = 24
"""How many characters before a place decide whether a stand-in begins there."""

_AROUND_A_CORE = re.compile(r"(\W*+)(.*\w)(\W*)", re.DOTALL)
_MAY_BE_ESCAPED = re.compile(r'[^ -~]|["\\]')
_MARKDOWN_SIGN = re.compile(r"[\[\]<>{}()*#]")
_AFTER_AN_ESCAPE = re.compile(r"\\(?:[nrt]|u00a0|u20[0-9a-f]{2})\Z")
_IN_A_LONGER_CODE = re.compile(r"[^\W_]\\?_\Z")
_BEFORE_A_NOUN = {"a", *ALL_LANGUAGES.noun_markers}
_LETTERS = re.compile(r"[^\W\d_]+")
_OF_FEW_VALUES = ("date", "demographic")
_MADE_OF_NAMES = ("person", "organization", "email", "username", "url")
_LONG_NUMBER = 8
_WORD_BEFORE = re.compile(r"(\w+) \Z")


class StandIn(NamedTuple):
    text: str
    value: str
    label: str
    kind: Kind
    """A code is a placeholder, a hash or a token. What is one way may stand for many values, and is never restored."""
    is_proposed: bool = False
    """By an LLM, which chooses real names."""

    @property
    def may_be_real(self) -> bool:
        """A real value may be the same as a surrogate place or date, but hardly as a made-up name or a long number."""
        if self.kind in ("code", "one way"):
            return self.kind == "one way" and self.text.isalnum()  # a generalized year may be somebody's PIN
        if self.is_proposed or root(self.label) in _OF_FEW_VALUES:
            return True
        is_long_number = any(map(str.isdigit, self.text)) and sum(map(str.isalnum, self.text)) >= _LONG_NUMBER
        own = (word for word in _LETTERS.findall(self.text) if lower(word) not in lower(self.value))
        return not (is_long_number or (root(self.label) in _MADE_OF_NAMES and any(map(is_made_up, own))))


class Place(NamedTuple):
    start: int
    end: int
    stand_in: StandIn | None
    """None where only further text can tell what begins here."""
    value: str = ""

    @property
    def may_be_real(self) -> bool:
        return not self.stand_in or self.stand_in.may_be_real


def lower(text: str) -> str:
    """Letter by letter, so that offsets hold and a piece of a text gives what the whole would."""
    return text.replace("İ", "I").replace("Σ", "σ").replace("ς", "σ").replace("’", "'").lower()


def spellings(text: str, kind: Kind) -> set[str]:
    """In lower case."""
    found = {text}
    if _MAY_BE_ESCAPED.search(text):
        found |= {json.dumps(text)[1:-1], escape(text, 1), escape(text, 2)}
    if kind == "surrogate":
        found.add(text.replace("_", r"\_"))
    if kind == "code" and (parts := _AROUND_A_CORE.fullmatch(text)):
        opening, core, closing = parts.groups()
        cores = {core, core.replace("_", r"\_")}
        escaped = [_MARKDOWN_SIGN.sub(r"\\\g<0>", one) for one in (opening, closing)]
        spaced = {core.replace("_", " ")} if opening and closing else set()
        found |= set(map("".join, product((opening, escaped[0]), cores | spaced, (closing, escaped[1]))))
        if not core.isdigit() and " " not in core:  # or it would be an ordinary phrase
            found |= cores
    return set(map(lower, found))


class Forms:
    def __init__(self) -> None:
        self._exact: dict[str, StandIn] = {}
        self._by_spelling: dict[str, StandIn] = {}
        self._with_s: dict[str, StandIn] = {}
        self._sorted: list[str] = []
        self._added: list[str] = []
        self._initials: set[str] = set()

    def add(self, stand_in: StandIn) -> None:
        self._exact.setdefault(stand_in.text, stand_in)
        for spelling in spellings(stand_in.text, stand_in.kind):
            if spelling and spelling not in self._by_spelling:
                self._by_spelling[spelling] = stand_in
                self._added.append(spelling)
                self._initials.add(spelling[0])
        if stand_in.kind == "name part":  # the Vances, and the German possessive
            plural = stand_in._replace(text=f"{stand_in.text}s", value=f"{stand_in.value.removesuffix('s')}s")
            self._with_s[lower(plural.text)] = plural
            self._added.append(lower(plural.text))

    def owner(self, text: str) -> StandIn | None:
        return self._exact.get(text) or self._by_spelling.get(lower(text)) or self._with_s.get(lower(text))

    def sort(self) -> None:
        """Lets `find` see what was added. A reply that another thread is restoring never meets an unsorted list."""
        if self._added:
            self._sorted, self._added = sorted(self._sorted + self._added), []

    def find(self, text: str, start: int = 0, *, may_go_on: bool = False) -> Iterator[Place]:
        """From left to right, the longest at each place. If the text may go on, the last place may be an open one."""
        lowered = lower(text)
        for at in range(start, len(text)):
            if at < start or lowered[at] not in self._initials or not _may_begin(lowered, at):
                continue
            if place := self._longest_at(text, lowered, at, may_go_on=may_go_on):
                yield place
                start = place.end

    def _longest_at(self, text: str, lowered: str, start: int, *, may_go_on: bool) -> Place | None:
        best, spellings, index = None, self._sorted, 0
        for end in range(start + 1, len(text) + 1):
            begun = lowered[start:end]
            index = bisect_left(spellings, begun, index)
            if index == len(spellings) or not spellings[index].startswith(begun):
                break
            if may_go_on and end == len(text):
                goes_on = spellings[index] != begun or "".join(spellings[index + 1 : index + 2]).startswith(begun)
                if goes_on or not is_word_edge(begun[-1] + "a", 1):
                    return Place(start, end, None)
            if spellings[index] == begun and is_word_edge(lowered[end - 1 : end + 1], 1):
                written, before = text[start:end], lowered[max(start - LOOK_BEHIND, 0) : start]
                if (stand_in := self.owner(written)) and _is_meant(stand_in, written, before):
                    best = Place(start, end, stand_in, _value_as(stand_in, written))
        return best


def _may_begin(lowered: str, at: int) -> bool:
    return not at or is_word_edge(lowered, at) or _AFTER_AN_ESCAPE.search(lowered, max(at - 6, 0), at) is not None


def _is_meant(stand_in: StandIn, written: str, before: str) -> bool:
    """NAME_1 is not the end of FIRST_NAME_1, and "a mason" is not Mr Mason."""
    if stand_in.kind == "code":
        return not (written[0].isalnum() and _IN_A_LONGER_CODE.search(before))
    if written == stand_in.text or not (written.isalpha() and written.islower()):
        return True
    word = _WORD_BEFORE.search(before)
    return not word or word[1] not in _BEFORE_A_NOUN


def _value_as(stand_in: StandIn, written: str) -> str:
    """Words follow the model's letter case. In anything else, the case may be a part of the value."""
    value = stand_in.value
    if stand_in.kind == "code" or written == stand_in.text or re.search(r"[\d@/\\]", value + written):
        return value
    if stand_in.label in ("credential", "password", "username"):
        return value
    return match_case(value.title() if value.isupper() or value.islower() else value, written)
