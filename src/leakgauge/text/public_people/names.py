"""Where a text means a widely known person. A sign of a private bearer at one mention holds for all of them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import PARTICLES, SUFFIXES
from leakgauge.text.normalization import fold_same_length
from leakgauge.text.public_people.signs import fills_a_cell, fills_a_line, has_private_sign, words_in_contact_details

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_INSIDE_A_NAME = re.compile(r"[.'’]?[ \u00a0・·_-]?")
_NO_NAMES = frozenset(map(fold_same_length, (*ALL_LANGUAGES.offices, *ALL_LANGUAGES.stop_words, "s")))
_BIRTH_LINKS = frozenset(map(fold_same_length, ALL_LANGUAGES.birth_links))
_LONGEST_BIRTH_LINK = 24
_SHORTEST_SURNAME = 3
_FREQUENT_SURNAMES = 200
_LIST_GAP = 120

Name = tuple[str, ...]


class _Mention(NamedTuple):
    start: int
    end: int
    name: Name


class PublicNames:
    def __init__(self, text: str, more: tuple[str, ...]) -> None:
        self._folded = fold_same_length(text)
        words = list(_WORD.finditer(self._folded))
        mentions = list(_find_listed(self._folded, words, _names_by_first_word(more)))
        mentions = sorted([*mentions, *_find_surnames(words, mentions)])
        in_contacts = words_in_contact_details(self._folded) if mentions else ""
        private = {
            one.name[-1]
            for index, one in enumerate(mentions)
            if has_private_sign(text, self._folded, one.start, one.end)
            or fills_a_cell(text, one.start, one.end)
            or (fills_a_line(text, one.start, one.end) and not _is_in_a_list(mentions, index))
        }
        private.update(name for name in {one.name[-1] for one in mentions} if len(name) > 3 and name in in_contacts)
        public = [Span(one.start, one.end, "") for one in mentions if one.name[-1] not in private]
        self._index, self._ends = SpanIndex(public), [span.end for span in public]

    def hold(self, start: int, end: int) -> bool:
        """Whether this place has a public name, and no word of another name."""
        others = (word for word in _WORD.finditer(self._folded, start, end) if word[0] not in _NO_NAMES)
        return bool(self._index.touching(Span(start, end, ""))) and all(
            self._index.holds(Span(*word.span(), "")) for word in others
        )

    def were_born_at(self, start: int) -> bool:
        """Whether the date at this place follows a public name with no more than "was born on" between them."""
        before = bisect_right(self._ends, start) - 1
        if before < 0 or start - self._ends[before] > _LONGEST_BIRTH_LINK:
            return False
        link = self._folded[self._ends[before] : start]
        return _BIRTH_LINKS.issuperset(_WORD.findall(link)) and link.startswith(" ")


@lru_cache(maxsize=16)  # each span of a text asks
def public_names_in(text: str, more: tuple[str, ...] = ()) -> PublicNames:
    """`more` holds the user's own additions to the list."""
    return PublicNames(text, more)


@cache
def _names_by_first_word(more: tuple[str, ...]) -> dict[str, list[Name]]:
    """The longest first."""
    listed = "\n".join([*(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("*.txt")), *more])
    names = {tuple(_WORD.findall(fold_same_length(line))) for line in listed.splitlines()} - {()}
    by_first_word: dict[str, list[Name]] = {}
    for name in sorted(names, key=len, reverse=True):
        by_first_word.setdefault(name[0], []).append(name)
    return by_first_word


def _find_listed(folded: str, words: Sequence[regex.Match[str]], names: dict[str, list[Name]]) -> Iterator[_Mention]:
    done = 0
    for index, word in enumerate(words):
        for name in names.get(word[0], ()) if index >= done else ():
            run = words[index : index + len(name)]
            gaps = (_INSIDE_A_NAME.fullmatch(folded, one.end(), other.start()) for one, other in pairwise(run))
            if tuple(one[0] for one in run) == name and all(gaps):
                yield _Mention(word.start(), run[-1].end(), name)
                done = index + len(name)
                break


def _find_surnames(words: Iterable[regex.Match[str]], listed: Sequence[_Mention]) -> Iterator[_Mention]:
    """Once Marie Curie is named, Curie is she. A given name or a frequent surname may be anybody's."""
    by_surname = {
        one.name[-1]: one.name
        for one in listed
        if len(one.name[-1]) >= _SHORTEST_SURNAME and one.name[-1] not in _shared_surnames()
    }
    taken = SpanIndex(Span(one.start, one.end, "") for one in listed)
    for word in words if by_surname else ():
        if word[0] in by_surname and not taken.holds(Span(*word.span(), "")):
            yield _Mention(word.start(), word.end(), by_surname[word[0]])


@cache
def _shared_surnames() -> frozenset[str]:
    from faker.providers.person.en_US import Provider

    frequent = sorted(Provider.last_names, key=Provider.last_names.__getitem__, reverse=True)[:_FREQUENT_SURNAMES]
    return PARTICLES | SUFFIXES | {name.lower() for name in frequent}


def _is_in_a_list(mentions: Sequence[_Mention], index: int) -> bool:
    """One signature or guest may have a famous name, but hardly two in a row."""
    own = mentions[index]
    return any(
        other.name[-1] != own.name[-1] and abs(other.start - own.start) <= _LIST_GAP
        for other in mentions[max(index - 1, 0) : index + 2]
    )
