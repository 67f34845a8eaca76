"""Where a text means a widely known person. The text files beside this one list them, one name a line.

A sign of a private bearer at one mention holds for all of them. `folded` is the text without case or accents.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.fields.words import PROSE_KEYS
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.name_words import PARTICLES, SUFFIXES, TITLES
from leakgauge.text.normalization import HAN_AND_KANA, fold_same_length
from leakgauge.text.patterns import any_of

_WORD = regex.compile(rf"[{HAN_AND_KANA}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{HAN_AND_KANA}]]+", regex.V1)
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


_REACH = 64


def _any_of(phrases: Iterable[str]) -> str:
    return any_of({fold_same_length(phrase) for phrase in phrases})


_BELONGING = rf"{_any_of(WORDS.private_belongings)}\b"
_NAME_CUES = [WORDS.cues[cue] for cue in ("person", "first_name", "last_name", "person_role")]
_NAME_KEYS = {key.replace("_", " ") for cue in _NAME_CUES for keys in cue.values() for key in keys} - {"user"}
_ANNOUNCED = re.compile(
    rf"(?:(?<![^\W_]){_any_of(WORDS.before_a_private_name)}[,:!]?"
    rf"|\b{_any_of(TITLES & {*WORDS.before_a_private_name})}\.|\b{_BELONGING} (?:for|of|to|from)"
    rf"|{_any_of({'name', 'from', 'to', 'assignee', 'owner', *_NAME_KEYS})}s?[\"'*]{{0,2}} ?[:=])"
    r"[\s\"'*(\[-]{0,24}\Z"
)
_OWN = re.compile(rf"\b{_any_of(WORDS.own_possessives)} ((?:[\w-]{{1,24}}(?<!s)(?<!ed),? ){{0,2}})\Z")  # no verbs
_NOT_A_RELATION = frozenset(map(fold_same_length, (*WORDS.admiring_words, *WORDS.stop_words, *WORDS.articles, "about")))
_SINGLED_OUT = re.compile(rf",? \(?{_any_of(WORDS.after_a_private_name)}\b|, (?:please|\d\d?,)")
# These two read the text as it is written, since the Gettysburg Address is nobody's.
_THEIR_BELONGING = re.compile(rf"['’]s (?:[a-z]{{1,16}} )?{_BELONGING}")
_FILE_ON_THEM = re.compile(rf"\b(?i:{_any_of(WORDS.third_possessives)}) (?:[a-z]{{1,16}} )?{_BELONGING}")
_CONTACT_DETAIL = re.compile(
    r"\w@\w|(?<![\d,])\d{5}\d*+(?! [a-z]{2,24}s\b)|\d{3,4}[ .-]\d{3,4}[ .-]\d{3}|\d{3}-\d\d-\d{4}|\+\d\d"
    rf"|\d\d?[./]\d\d?[./]\d\d|\b\d{{1,4}} (?:\w{{1,24}} ){{1,3}}(?i:{any_of(WORDS.street_types)})\b"
)
_SENTENCE_END = re.compile(r"[.!?] |\n\n")
_SPEAKS = re.compile(r"(?: \([^()\n]{1,24}\))?\*{0,2}:|>")
_OPENS_A_LINE = re.compile(r"(?:\A|\n)(?:[^\w\n]|\d|[AP]M){0,32}\Z")
_ASKED = re.compile(r"\b(?:are|were|did|do|have|can|could|will|would) you\b(?![^.!?\n]*\b(?:about|of) )[^.!?\n]*, \Z")
_LINE_OPENS = re.compile(r"(?:\A|\n)[ *•—~-]{0,8}(?:\d{1,3}[.)] |\w{1,24}: )?\Z")
_LINE_CLOSES = re.compile(r"[ *]{0,4}(?:\Z|[\r\n])")
_CELL_OPENS = re.compile(r"""(?:\A|[\n\t|;>]|,(?! ))[ "'*]{0,4}\Z|[\[(,:] ?['"]\Z""")
_CELL_CLOSES = re.compile(r"""[ "'*]{0,4}(?:\Z|[\r\n\t|;<]|,(?! ))|['"](?:[,}\]]|\)[,;])""")
_PROSE_KEY = re.compile(rf'"{any_of({*PROSE_KEYS, "topic", "title"})}": ?"\Z')
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+(?=@\w)")


def has_private_sign(text: str, folded: str, start: int, end: int) -> bool:
    first, last = max(start - _REACH, 0), end + _REACH
    before = folded[first:start].replace("’", "'")
    own = _OWN.search(before)
    return bool(
        _ANNOUNCED.search(before)
        or (own and _NOT_A_RELATION.isdisjoint(own[1].replace(",", "").split()))
        or _SINGLED_OUT.match(folded, end)
        or _THEIR_BELONGING.match(text, end)
        or _FILE_ON_THEM.search(text, end, last)
        or _CONTACT_DETAIL.search(_SENTENCE_END.split(text[end:last])[0])
        or (_SPEAKS.match(text, end) and _OPENS_A_LINE.search(text, first, start))
        or (text[end : end + 1] in ("", ".", "?", "!") and _ASKED.search(before))
    )


def fills_a_line(text: str, start: int, end: int) -> bool:
    """Such a name may be a signature or an entry, and nothing shows that it is the famous one."""
    return bool(_LINE_OPENS.search(text, max(start - _REACH, 0), start) and _LINE_CLOSES.match(text, end))


def fills_a_cell(text: str, start: int, end: int) -> bool:
    """Of a table, a tuple, an element or a JSON record."""
    first = max(start - _REACH, 0)
    is_enclosed = _CELL_OPENS.search(text, first, start) and _CELL_CLOSES.match(text, end)
    return bool(is_enclosed) and not fills_a_line(text, start, end) and not _PROSE_KEY.search(text, first, start)


def words_in_contact_details(folded: str) -> str:
    return " ".join(_ADDRESS.findall(folded)) if "@" in folded else ""
