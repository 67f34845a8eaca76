"""Phone numbers: by country code, by a national layout, or by the words around them."""

import re
from collections.abc import Iterator

from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import CONFIRMED, LIKELY, digits_of, has_word_nearby
from leakgauge.text.view import NormalizedView

_NUMBER = re.compile(
    r"(?<![\w+])(?<!\d[-./:])(?P<number>(?:\(?\+ ?)?(?:\(\d{1,5}\)|\d{1,15}+\)?)"
    r"(?:[ .-]?\(\d{1,4}\)|(?:[ ./-]|(?<=\))| - |\r?\n(?=\d{3,4}(?![\d.)/:-]\S)))\d{1,12}+(?!:\d)){0,7})"
    r"(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?(?!\w)",
    re.ASCII | re.IGNORECASE,
)
_NORTH_AMERICAN = re.compile(
    r"(?<![\w+])(?<!\d[-.])(?:(?:\+|00)?1[ .-]?)?(?:\(\d{3}\)[\s-]?|\d{3}[\s.-])\d{3}[\s.-]\d{4}"
    r"(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?(?!\w|[-.]\d)",
    re.ASCII | re.IGNORECASE,
)
_OTHER_NUMBER = re.compile(
    r"(?:\d{1,3}\.){3}\d{1,3}(?:/|$)|\d\d?[-./]\d\d?[-./]\d{4}\b"
    r"|\d{4}[-./]\d\d?[-./]\d\d?\b|(?:[12]\d{3}\D+[12]\d{3}|\d+[./]\d+)$"
)
# Countries whose national numbers open with a trunk 0.
_REGIONS = ("GB", "FR", "DE", "AU", "IN", "NL", "JP", "ZA", "CH", "BE", "SE", "IE", "NZ", "TR", "NG", "KR")
_BY_LAYOUT, _BY_CONTEXT = 0.85, 0.6
_FEWEST_DIGITS, _MOST_DIGITS = 7, 17


class Phone:
    labels = ("phone_number",)

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if view.most_digits < _FEWEST_DIGITS:
            return
        for stretch in view.around_numbers(_FEWEST_DIGITS, 0):
            for match in _NORTH_AMERICAN.finditer(view.text, *stretch):
                yield Span(*match.span(), "phone_number", _BY_LAYOUT)
            for match in _NUMBER.finditer(view.text, *stretch):
                if score := _score(match, view):
                    unopened = match[0].endswith(")") and "(" not in match[0]
                    yield Span(match.start(), match.end() - unopened, "phone_number", score)


def _score(match: re.Match[str], view: NormalizedView) -> float | None:
    number = match["number"]
    digits = digits_of(number)
    if len(digits) < _FEWEST_DIGITS or _OTHER_NUMBER.match(number.lstrip("+")):
        return None
    if "+" in number:
        return CONFIRMED if _is_valid(f"+{digits}", None) else LIKELY
    if len(digits) > _MOST_DIGITS:
        return None
    national = digits[0] == "0" and len(digits) >= 9 and any(_is_valid(digits, region) for region in _REGIONS)
    bracketed = number[0] == "(" and ")" in number[:-1] and len(digits) >= 9
    if bracketed or (national and number != digits):
        return LIKELY
    # Bare digits that happen to be a phone number somewhere may as well be an account.
    return _BY_CONTEXT if national or has_word_nearby(ALL_LANGUAGES.phone_context, view, *match.span()) else None


def _is_valid(number: str, region: str | None) -> bool:
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False
