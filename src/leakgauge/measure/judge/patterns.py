"""Fixed forms that the judge lists by itself where its classifier, such as one for names, has no label for them."""

from leakgauge.text.patterns import LETTER, LIKELY, PatternRecognizer, digits_of


def _has_digits(count: int, value: str) -> bool:
    return len(digits_of(value)) >= count


# The first that matches a value names it.
PATTERNS = (
    PatternRecognizer(
        "email", rf"(?<![\w{LETTER}.+-])[\w{LETTER}.+-]++@[A-Za-z][\w-]*+(?:\.[\w-]++)++", LIKELY, substrings=("@",)
    ),
    PatternRecognizer("url", r"""(?i)\b(?:https?://|www\.)[^\s<>"']*\w""", LIKELY, substrings=("://", "www.")),
    PatternRecognizer("username", r"(?<![\w@.])@[A-Za-z]\w{2,}+", LIKELY, substrings=("@",)),
    PatternRecognizer(
        "date",
        r"(?<![\w./-])(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|\d\d?/\d\d?/\d\d|(?:19|20)\d\d([-/.])\d\d?\2\d\d?)"
        r"(?![\d/]|[-.]\d)",
        LIKELY,
        min_digits=4,
    ),
    PatternRecognizer(
        "phone_number",
        r"(?<![\w+])(?:\+\d|\(\d|\d{3}[ .-]\d{3}[ .-]\d{4}|0\d)[\d ().-]{0,18}(?<=\d)\b",
        LIKELY,
        check=lambda value: _has_digits(9, value),
        min_digits=9,
    ),
    PatternRecognizer(
        "identifier",
        r"(?<![\w.,/-])(?:\d{2,6}(?: \d{2,6}){1,7}\b|\w++(?:[-/]\w++){0,8}+(?![.,]\d))",
        LIKELY,
        check=lambda value: _has_digits(6, value),
        min_digits=6,
    ),
)
