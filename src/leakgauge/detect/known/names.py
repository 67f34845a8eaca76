"""A person's name: whole, in part, in another order, with initials, or joined as in a login."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from leakgauge.detect.known.tokens import Key, Match, Stretch, Tokens, is_unspaced
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_SUFFIXES, SAFE_TITLES

_PART = re.compile(r"[^\s,.\-‐–/()\"]+")
_INSIDE_A_NAME = re.compile(r"[ \t]{1,3}|[-._]|")
_AFTER_AN_INITIAL = re.compile(r"\.?[ -]|\.")
_APOSTROPHES = ("'", "’")
_LOGIN_LENGTH, _GENITIVE_LENGTH = 5, 4


class _Hit(NamedTuple):
    stretch: Stretch
    part: int


class NameForms:
    def __init__(self, value: str) -> None:
        words = [word for word in map(Tokens, _PART.findall(value)) if word.all]
        main = [word for number, word in enumerate(words) if not _is_minor(word, number, len(words))] or words
        minor = {word.letters for word in words if word not in main}
        self._minor, self._particles = minor | SAFE_PARTICLES, minor & SAFE_PARTICLES
        self._initials = {word.letters[0] for word in words}
        self._value = value
        self._parts = [part for word in main for part in _split_unspaced(word)]
        self._others = list(map(Tokens, dict.fromkeys(_joined_forms([word.text for word in main], value))))

    def keys(self) -> set[Key]:
        """Words that many names share tell them apart in pairs, and beside an initial."""
        kind = self._value if len(self._parts) == 1 else "part"
        keys = {Key(one, f"{kind} {form.text}") for form in (*self._parts, *self._others) for one in form.spellings}
        parts = [part.spellings for part in self._parts]
        neighbours = [*pairwise(parts), *((part, [*self._initials, *self._particles]) for part in parts)]
        pairs = ((one, other) for ones, others in neighbours for one in ones for other in others)
        return keys | {Key(joined) for one, other in pairs for joined in (one + other, other + one)}

    def find(self, text: Tokens) -> Iterator[Match]:
        for form in self._others:
            yield from (Match(*text.span(one), not is_ordinary(form.text)) for one in text.find(form))
        hits = sorted(_Hit(one, number) for number, part in enumerate(self._parts) for one in text.find(part))
        for run in self._runs(text, hits):
            yield self._match(text, run)

    def _runs(self, text: Tokens, hits: list[_Hit]) -> Iterator[list[_Hit]]:
        run: list[_Hit] = []
        for hit in hits:
            if run and hit.stretch.first <= run[-1].stretch.last:
                continue
            if run and (any(hit.part == one.part for one in run) or not self._joins(text, run[-1], hit)):
                yield run
                run = []
            run.append(hit)
        if run:
            yield run

    def _joins(self, text: Tokens, one: _Hit, other: _Hit) -> bool:
        between = range(one.stretch.last + 1, other.stretch.first)
        if not between and text.gap_before(other.stretch.first) in (",", ", "):
            return one.part > other.part or "," in self._value
        return (
            len(between) <= (3 if one.part < other.part else 0)
            and all(text.all[number].plain in self._minor or _is_initial(text, number) for number in between)
            and all(_is_joined(text, number) for number in (*between, other.stretch.first))
        )

    def _match(self, text: Tokens, run: list[_Hit]) -> Match:
        found = first, last = run[0].stretch.first, run[-1].stretch.last
        is_partial = len(run) < len(self._parts) or len(self._parts) == 1
        while first and self._leads_in(text, first - 1, is_partial=is_partial) and _is_joined(text, first):
            first -= 1
        if is_partial and text.gap_before(last + 1) in (" ", ", ") and self._is_own_initial(text, last + 1):
            last += 1
        start, end = text.span(Stretch(first, last))
        if len(run) > 1 or (first, last) != found:
            return Match(start, end, True)
        if end - start == 1:
            return Match(start, end, False)
        return Match(start, end, last > first or is_name_here(text, first, self._value))

    def _leads_in(self, text: Tokens, number: int, *, is_partial: bool) -> bool:
        return text.all[number].plain in self._particles or (is_partial and self._is_own_initial(text, number))

    def _is_own_initial(self, text: Tokens, number: int) -> bool:
        """Without a full stop, "I" and "A" are words."""
        if number >= len(text.all) or not _is_initial(text, number) or text.all[number].plain not in self._initials:
            return False
        letter = text.all[number].written
        before, after = text.gap_before(number), text.gap_before(number + 1)
        is_in_a_word = before.endswith(_APOSTROPHES) or (after in _APOSTROPHES and _goes_on(text, number + 1))
        return not is_in_a_word and (after.startswith(".") or letter not in "AIaeioy")


def _goes_on(text: Tokens, number: int) -> bool:
    """After an apostrophe: the O of O'Brien is no initial, but the V of "Ingrid V's" is."""
    return number < len(text.all) and text.all[number].plain != "s"


def _is_minor(word: Tokens, number: int, count: int) -> bool:
    """On its own it names nobody. The last word is a name even where it reads like a particle, as Do does."""
    if len(word.text) == 1:
        return not is_unspaced(word.text)
    if number == count - 1:
        return count > 2 and word.letters in SAFE_SUFFIXES
    if word.letters in SAFE_PARTICLES:
        return word.text.islower() or (number > 0 and word.text.isupper()) or (number == 0 and count > 2)
    return number == 0 and word.letters in SAFE_TITLES


def _split_unspaced(word: Tokens) -> list[Tokens]:
    """A Chinese, Japanese or Korean name begins with a family name of one or two characters."""
    if not (is_unspaced(word.text) and 3 <= len(word.text) <= 5):
        return [word]
    cut = 1 if len(word.text) == 3 else 2
    return [Tokens(word.text[:cut]), Tokens(word.text[cut:])]


def _joined_forms(words: list[str], value: str) -> Iterator[str]:
    """MarijkeDekker, mdekker, vandenberg, and the genitive Dekkers."""
    if not words or is_unspaced(words[0]):
        return
    yield from (f"{word}s" for word in words if len(word) >= _GENITIVE_LENGTH and not is_ordinary(word))
    first, last, every = words[0], words[-1], _PART.findall(value)
    tails = ("".join(every[number:]) for number in range(len(every) - 1))
    logins = (first + last, last + first, first[0] + last, last[0] + first) if len(words) > 1 else ()
    yield from (login for login in (*logins, *tails) if len(login) >= _LOGIN_LENGTH)


def _is_initial(text: Tokens, number: int) -> bool:
    word = text.all[number].written
    return len(word) == 1 and word.isalpha() and not is_unspaced(word)


def _is_joined(text: Tokens, number: int) -> bool:
    gap = _AFTER_AN_INITIAL if _is_initial(text, number - 1) else _INSIDE_A_NAME
    return bool(gap.fullmatch(text.gap_before(number)))


_MONTHS = WORDS.month_names
_ORDINARY = WORDS.ordinary_words | WORDS.word_names | WORDS.articles | WORDS.not_names | SAFE_PARTICLES | _MONTHS
_SENTENCE_OPENERS = WORDS.opening_names | WORDS.stop_words | WORDS.articles
_OPENS_A_SENTENCE = frozenset('.!?:\n"“>*•|[')


def is_ordinary(word: str) -> bool:
    return word.lower() in _ORDINARY


def is_name_here(text: Tokens, number: int, value: str) -> bool:
    """`value` is the cell. Where that has the word in lower case, lower case in the text says nothing."""
    word = text.all[number].written
    before, after = _neighbour(text, number, -1), _neighbour(text, number, 1)
    if not is_ordinary(word):
        return not word.islower() or word == value or before not in WORDS.determiners
    if _has_title(text, number):
        return True
    if word.lower() in _MONTHS and (before in WORDS.before_a_month or before.isdigit() or after.isdigit()):
        return False
    if word.istitle() and not (_opens_a_sentence(text, number) and word.lower() in _SENTENCE_OPENERS):
        return True
    if after in WORDS.not_after_a_name:
        return before in WORDS.before_a_name and after in WORDS.determiners | WORDS.dangling_words
    if word.istitle():
        return True
    if before in WORDS.before_a_name or (after in WORDS.after_a_name and before not in WORDS.determiners):
        return True
    # A writer who uses capitals would have given the name one.
    follows_the_text = text.text.islower() or text.text.isupper()
    return before in WORDS.before_a_place or not (before or after) if follows_the_text else word.isupper()


def _neighbour(text: Tokens, number: int, step: int) -> str:
    """Empty where punctuation or the end of the text comes first."""
    if not 0 <= number + step < len(text.all) or text.gap_before(max(number, number + step)).strip(" \t"):
        return ""
    return text.all[number + step].written.lower()


def _has_title(text: Tokens, number: int) -> bool:
    return number > 0 and text.all[number - 1].plain in SAFE_TITLES and text.gap_before(number) in (" ", ". ", ".")


def _opens_a_sentence(text: Tokens, number: int) -> bool:
    return number == 0 or not _OPENS_A_SENTENCE.isdisjoint(text.gap_before(number))
