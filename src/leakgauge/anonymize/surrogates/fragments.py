"""Parts of names whose rest still stands in the text. A surrogate for one would pass for a whole made-up name."""

import regex

from leakgauge.anonymize.strategies.base import Mention, RecordContext
from leakgauge.anonymize.surrogates.name_pools import pool_for
from leakgauge.model.labels import root
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import any_of

_HAN = regex.compile(r"\p{Han}")
_GOES_ON = regex.compile(rf"(?!{any_of(ALL_LANGUAGES.after_names)})\p{{Han}}")


def find_fragments(context: RecordContext) -> set[Mention]:
    """The 王 of 王小明, or its 明, but not the 王 of 王先生."""
    lone = [one for one in context.mentions if root(one.label) == "person" and _HAN.fullmatch(one.value)]
    return {one for one in lone if one.known is None and _is_fragment(one.value, context)}


def _is_fragment(character: str, context: RecordContext) -> bool:
    text = context.text
    for other in sorted({one.value for one in context.mentions} - {character, ""}, key=len, reverse=True):
        text = text.replace(other, " ")
    return any(
        _GOES_ON.match(text, place.end()) or _ends_a_name(text, place.start())
        for place in regex.finditer(character, text)
    )


def _ends_a_name(text: str, at: int) -> bool:
    """Many given names end in a character that is a surname too, so a surname shortly before it decides."""
    if not (at and _HAN.match(text, at - 1)):
        return False
    has_title = _HAN.match(text, at + 1) is not None
    follows_surname = any(map(_is_surname, _HAN.findall(text, max(at - 2, 0), at)))
    return not _is_surname(text[at]) or (follows_surname and not has_title)


def _is_surname(character: str) -> bool:
    return character in pool_for(character, ()) + pool_for(character, ("ja_JP",))
