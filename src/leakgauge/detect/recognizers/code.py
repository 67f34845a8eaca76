"""Long numbers and codes of unknown kind."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import POSSIBLE, UNKNOWN_KIND, PatternRecognizer, any_of, digits_of

_READ_OUT = 0.6
_HEX = "[0-9A-Fa-f]"
_TOKEN = r"(?<![\w$€£¥])(?<!\w[-/])(?<!\d\.)(?<!\b0,)[A-Za-z0-9]++(?:[-/][A-Za-z0-9]++){0,8}+(?![\w%]|\.\d)"


def _is_code(value: str) -> bool:
    digits = digits_of(value)
    if len(digits) < 5 or digits.endswith("0000") or value.startswith("0x"):
        return False
    if value.isdigit():
        return len(digits) >= 8
    longest = max(len(digits_of(part)) for part in value.replace("/", "-").split("-"))
    return longest >= 5 or len(digits) >= 9 or (len(digits) >= 7 and value[0].isupper())


_DIGIT = any_of(ALL_LANGUAGES.spoken_digits)

CODE = (
    PatternRecognizer("identifier", rf"\b{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}\b", UNKNOWN_KIND, min_digits=4),
    PatternRecognizer("identifier", _TOKEN, UNKNOWN_KIND, check=_is_code, min_digits=5),
    PatternRecognizer("identifier", r"(?<![\w.,])\d{5,7}(?![\w%]|[.,]\d)", POSSIBLE, min_digits=5),
    PatternRecognizer(  # a number read out in a call
        "identifier",
        rf"(?i)\b(?!one,? two,? three,? four){_DIGIT}(?:(?:,? |-){_DIGIT}\b){{5,}}+",
        _READ_OUT,
        keywords=ALL_LANGUAGES.spoken_digits - {"one", "double", "triple"},  # too common to be a pre-check
    ),
)
