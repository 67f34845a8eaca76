"""Signs that a text treats the bearer of a name as a private person. `folded` is the text without case or accents."""

import re
from collections.abc import Iterable

from leakgauge.text.fields.words import PROSE_KEYS
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.name_words import TITLES
from leakgauge.text.normalization import fold_same_length
from leakgauge.text.patterns import any_of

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
