"""Markup that a reader does not see: terminal colour codes and inline tags. It may stand in the middle of a value."""

import re
from collections.abc import Iterator

from leakgauge.text.normalization import Edit

# The escape character itself, or as JSON, shells and log files spell it.
_ESCAPE = r"(?:\x1b|\\{1,2}(?:u001[bB]|x1[bB]|033|e)|\^\[|#033|␛)"
_TERMINAL_CODES = re.compile(rf"(?:{_ESCAPE}(?:\[\??(?:\d{{0,3}}[;:]){{0,16}}\d{{0,4}}[A-HJKSTfhlmsu]|\(B))++")

# Nothing is detected inside these tags, so they admit no attribute that could hold free text.
_CLASS = r"(?:[a-z]{1,2}\d{0,3}|(?:search-|text-)?(?:bold|highlight|highlighted|hit|italic|mark|match|nowrap|red))"
_COLOUR = r"(?:#[\da-fA-F]{3,6}|rgb\([\d, ]{5,13}\)|black|blue|gr[ae]y|green|orange|red|white|yellow)"
_STYLE = (
    r"(?:(?:background(?:-color)?|color|font-(?:size|style|weight)|text-decoration): ?"
    rf"(?:{_COLOUR}|bold|italic|normal|underline|[\d.]{{1,4}}(?:p[tx]|em|%)?);? ?){{1,6}}"
)
_QUOTE = r"""\\?["']"""
_ATTRIBUTE = rf" (?:class={_QUOTE}{_CLASS}|style={_QUOTE}{_STYLE}|color={_QUOTE}{_COLOUR}){_QUOTE}"
_HTML = rf"/?(?i:b|i|u|s|em|strong|span|mark|font|small|big|code|tt|ins|del|wbr|text:span)(?:{_ATTRIBUTE}){{0,3}}"
_OFFICE = (
    r"/?[wa]:(?:r|t|rPr|b|bCs|i|iCs|u|sz|szCs|color|highlight|lang|noProof|proofErr|lastRenderedPageBreak)"
    rf"(?: (?:xml:space|w:val|w:type|w:rsid[A-Za-z]{{1,4}}|lang|dirty)={_QUOTE}"
    rf"(?:preserve|single|(?:spell|gram)(?:Start|End)|[a-z]{{2}}-[A-Z]{{2}}|(?:00)?[\dA-F]{{1,6}}|{_COLOUR}){_QUOTE}){{0,4}}"
)
_TAG = rf"<(?:{_HTML}|{_OFFICE}) ?/?>"
_TAGS = re.compile(rf"{_TAG}(?:{_TAG})*+")
_NEXT_ELEMENT = re.compile(r"</\w+><\w+[ >]")
_BOLD = re.compile(r"\*\*(?<!\*\*\*)[\w@.-]{1,64}+\*\*(?!\*)")
_VALUE_GOES_ON = re.compile(r"[-.@/]?[^\W_]| \d")

# These three read away from the markup, so they fit the text after it and the reversed text before it.
_WORD = re.compile(r"[^\W\d_]{2,}+(?![\w-])")
_WHOLE_NUMBER = re.compile(r"\d{9}|\d++[-./: ]\w")
_IN_AN_ADDRESS = re.compile(r"[\w.+-]*+@")
_CODE_PREFIX = re.compile(r"[A-Z]{2}\d++(?![./])")  # the DE of an IBAN
_REACH = 64


def find_markup(text: str) -> list[Edit]:
    """Each run of markup, replaced by nothing, or by a space where it parts two words."""
    runs: list[re.Match[str]] = []
    if "[" in text:
        runs += _TERMINAL_CODES.finditer(text)
    if "<" in text:
        runs += _TAGS.finditer(text)
    edits = [(*run.span(), " " if _parts_words(run) else "") for run in runs]
    return [*edits, *_bold_inside_values(text)] if "**" in text else edits


def _parts_words(run: re.Match[str]) -> bool:
    before, after = run.string[max(run.start() - 1, 0) : run.start()], run.string[run.end() : run.end() + 2]
    if not (before.isalnum() and after[:1].isalnum()):
        return False
    if (after.isalpha() and after.istitle()) or (before.islower() and after.isalpha() and after.isupper()):
        return True
    if _parts_word_and_number(run.string, *run.span()):
        return True
    return _NEXT_ELEMENT.search(run[0]) is not None and not (before.isalpha() and after[0].islower())


def _parts_word_and_number(text: str, start: int, end: int) -> bool:
    """Joined to a word, a date or a card number is no longer recognized: `<b>12/03/1985</b>admitted`."""
    before, after = _visible(text[max(start - _REACH, 0) : start])[::-1], _visible(text[end : end + _REACH])
    if _IN_AN_ADDRESS.match(before) or _IN_AN_ADDRESS.match(after):
        return False
    if word := _WORD.match(before):
        return bool(_WHOLE_NUMBER.match(after)) and not _CODE_PREFIX.match(word[0] + after)
    return bool(_WHOLE_NUMBER.match(before) and _WORD.match(after))


def _visible(text: str) -> str:
    return _TAGS.sub("", _TERMINAL_CODES.sub("", text))


def _bold_inside_values(text: str) -> Iterator[Edit]:
    for match in _BOLD.finditer(text):
        start, end = match.span()
        if _VALUE_GOES_ON.match(text, end) or _VALUE_GOES_ON.match(text[max(start - 2, 0) : start][::-1]):
            for stars in ((start, start + 2), (end - 2, end)):
                yield *stars, " " if _parts_word_and_number(text, *stars) else ""
