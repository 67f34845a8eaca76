"""The judge's own rules. They ask less than the detector's: no checksum, no cue, no exact form."""

import re
from dataclasses import dataclass

from leakgauge.steps.judge.embedded import words
from leakgauge.text.shape import LETTER, LIKELY, ONLY_IN_CONTEXT, Shape, any_of, digits_of


@dataclass(frozen=True)
class Suspicion:
    shape: Shape
    reasoning: str


_ORDINARY = re.compile(r"[a-z]{3}-|-[a-z]{3}|^[A-Z]+-\d{1,3}$|\d\.\d|:\d|^\d{1,3}/\d{1,3}$")


def _is_code(value: str) -> bool:
    digits = len(digits_of(value))
    if digits < 7 and _ORDINARY.search(value):
        return False
    return not value.startswith("0x") and (digits >= 5 or (digits >= 3 and len(value) >= 7))


def _has_many_digits(value: str) -> bool:
    return len(digits_of(value)) >= 7


SPECIFIC = (
    Suspicion(
        Shape("email", rf"(?<![\w{LETTER}.+-])[\w{LETTER}.+-]++@[A-Za-z][\w-]*+(?:\.[\w-]++)*+", LIKELY, marks=("@",)),
        "It has the form of an e-mail address.",
    ),
    Suspicion(
        Shape("url", r"""(?i)\b(?:https?://|www\.)[^\s<>"]*\w""", LIKELY, marks=("://", "www.")),
        "It is a web address.",
    ),
    Suspicion(Shape("username", r"(?<![\w@.])@[A-Za-z]\w{2,}+", LIKELY, marks=("@",)), "It is written as a handle."),
    Suspicion(
        Shape(
            "date",
            r"(?<![\w./-])(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|\d\d?/\d\d?/\d\d|(?:19|20)\d\d([-/.])\d\d?\2\d\d?)"
            r"(?![\d/]|[-.]\d)",
            LIKELY,
            digits=4,
        ),
        "It is a date in figures.",
    ),
    Suspicion(
        Shape(
            "date",
            rf"(?i)\b(?:\d\d?(?:st|nd|rd|th)?[ -](?:of )?{any_of(words.MONTHS)}(?:,?[ -]\d{{4}})?"
            rf"|{any_of(words.MONTHS)}\.? (?:\d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?|\d{{4}}))\b",
            LIKELY,
            check=lambda value: not re.fullmatch(r"\d+ may|may \d+", value),
            digits=1,
            reach=12,
        ),
        "It is a date.",
    ),
    Suspicion(
        Shape(
            "phone_number",
            r"(?<![\w+])(?:\+\d|\(\d|\d{3}[ .-]\d{3}[ .-]\d{4}|0\d)[\d ().-]{0,18}(?<=\d)\b",
            LIKELY,
            check=lambda value: len(digits_of(value)) >= 9,
            digits=9,
        ),
        "It has the form of a phone number.",
    ),
    Suspicion(
        Shape(
            "amount",
            rf"(?<![\w.,])(?:(?:[$€£](?!\d\b[^,.])|\b[A-Z]{{3}} (?=\d+[,.]\d))\d[\d,.]{{0,20}}(?<=\d)"
            rf"|\d[\d,.]{{0,20}}+ (?:[A-Z][a-z]+ ){{0,2}}(?i:{any_of(words.CURRENCIES)})\b(?: \([A-Z]{{3}}\))?)",
            LIKELY,
            digits=1,
            reach=36,
        ),
        "It is a sum of money.",
    ),
)

# Counts only if the value is no everyday word.
LOGIN = Suspicion(
    Shape(
        "username",
        r"(?<![\w-])(?:for|as|[Cc]ustomer|[Uu]ser|username|login) (?P<value>[a-z][a-z\d_]{3,24})(?![\w@'-]|\.\w)",
        ONLY_IN_CONTEXT,
        "account customer login logged password user username token credentials",
    ),
    "It is no ordinary word, and stands where a login would.",
)

# These count only where nothing above, and no model, says what the value is.
VAGUE = (
    Suspicion(
        Shape(
            "identifier", r"(?<![\w#/-])(?<!\d[.,])\w++(?:[-/.:]\w++){0,8}+(?![%,]\d)", LIKELY, check=_is_code, digits=2
        ),
        "A long number or code can single someone out.",
    ),
    Suspicion(
        Shape("identifier", r"(?<![\w.,-])\d{2,6}(?: \d{2,6}){1,7}\b", LIKELY, check=_has_many_digits, digits=7),
        "A long number can single someone out.",
    ),
    Suspicion(
        Shape(
            "credential",
            r"(?<!\S)(?=\S{0,40}?[a-z])(?=\S{0,40}?[A-Z])(?=\S{0,40}?\d)"
            r"(?=\S{0,40}?[!$%^*#+])[^\s\"=:/]{8,40}(?<![.,])(?=[.,]?(?!\S))",
            LIKELY,
            digits=1,
        ),
        "It mixes letters, digits and symbols as a password does.",
    ),
)
