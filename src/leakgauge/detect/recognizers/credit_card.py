"""Payment card numbers."""

from stdnum import luhn

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import END, LIKELY, START, SURE, PatternRecognizer, digits_of

_GAP = r"(?:[ .-]|\r?\n| - |  )"
_GROUPED = rf"\d{{4}}{_GAP}\d{{4}}{_GAP}\d{{4}}{_GAP}\d{{4}}"
_CONTEXT = ALL_LANGUAGES.card_context


def _is_card(value: str) -> bool:
    digits = digits_of(value)
    # Millisecond timestamps open with 1; among cards only JCB's old 1800 does.
    return (digits[0] in "23456" or digits.startswith("1800")) and bool(luhn.is_valid(digits))


CREDIT_CARD = (
    PatternRecognizer(
        "credit_card",
        rf"{START}(?:\d{{13,19}}|{_GROUPED}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}){END}",
        SURE,
        check=_is_card,
        min_digits=13,
    ),
    PatternRecognizer("credit_card", rf"{START}{_GROUPED}{_GAP}\d{{3}}{END}", SURE, check=_is_card, min_digits=19),
    # A mistyped number gives away nearly all of the real one.
    PatternRecognizer(
        "credit_card", rf"{START}(?!(?:(?:19|20)\d\d\W+){{3}}){_GROUPED}{END}", LIKELY, _CONTEXT, min_digits=16
    ),
    PatternRecognizer(
        "credit_card",
        r"(?<![\w*•])(?:\d{4,6}[ -]?)?(?:[*xX•]{4,12}[ -]?){1,3}\d{4}\b",
        LIKELY,
        _CONTEXT,
        substrings=("****", "xxxx", "••••"),
        margin=12,
    ),
)
