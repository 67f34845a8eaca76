"""The judge's rules for direct identifiers. They need less than the detector's: no checksum, no cue, no exact form."""

import re

from leakgauge.steps.judge.embedded import words
from leakgauge.steps.judge.embedded.rule import Rule
from leakgauge.text.languages import ENGLISH
from leakgauge.text.patterns import LETTER, LIKELY, ONLY_IN_CONTEXT, PatternRecognizer, any_of, digits_of

_ORDINARY = re.compile(r"[a-z]{3}-|-[a-z]{3}|^[A-Z]+-\d{1,3}$|\d\.\d|:\d|^\d{1,3}/\d{1,3}$")


def _is_code(value: str) -> bool:
    digits = len(digits_of(value))
    if digits < 7 and _ORDINARY.search(value):
        return False
    return not value.startswith("0x") and (digits >= 5 or (digits >= 3 and len(value) >= 7))


def _has_many_digits(value: str) -> bool:
    return len(digits_of(value)) >= 7


DIRECT = (
    Rule(
        PatternRecognizer(
            "email", rf"(?<![\w{LETTER}.+-])[\w{LETTER}.+-]++@[A-Za-z][\w-]*+(?:\.[\w-]++)*+", LIKELY, substrings=("@",)
        ),
        "It has the form of an e-mail address.",
    ),
    Rule(
        PatternRecognizer("url", r"""(?i)\b(?:https?://|www\.)[^\s<>"]*\w""", LIKELY, substrings=("://", "www.")),
        "It is a web address.",
    ),
    Rule(
        PatternRecognizer("username", r"(?<![\w@.])@[A-Za-z]\w{2,}+", LIKELY, substrings=("@",)),
        "It is written as a handle.",
    ),
    Rule(
        PatternRecognizer(
            "date",
            r"(?<![\w./-])(?:\d\d?([-/.])\d\d?\1(?:19|20)\d\d|\d\d?/\d\d?/\d\d|(?:19|20)\d\d([-/.])\d\d?\2\d\d?)"
            r"(?![\d/]|[-.]\d)",
            LIKELY,
            min_digits=4,
        ),
        "It is a date in figures.",
    ),
    Rule(
        PatternRecognizer(
            "date",
            rf"(?i)\b(?:\d\d?(?:st|nd|rd|th)?[ -](?:of )?{any_of(ENGLISH.month_names)}(?:,?[ -]\d{{4}})?"
            rf"|{any_of(ENGLISH.month_names)}\.? (?:\d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?|\d{{4}}))\b",
            LIKELY,
            check=lambda value: not re.fullmatch(r"\d+ may|may \d+", value),
            min_digits=1,
            margin=12,
        ),
        "It is a date.",
    ),
    Rule(
        PatternRecognizer(
            "phone_number",
            r"(?<![\w+])(?:\+\d|\(\d|\d{3}[ .-]\d{3}[ .-]\d{4}|0\d)[\d ().-]{0,18}(?<=\d)\b",
            LIKELY,
            check=lambda value: len(digits_of(value)) >= 9,
            min_digits=9,
        ),
        "It has the form of a phone number.",
    ),
    Rule(
        PatternRecognizer(
            "amount",
            rf"(?<![\w.,])(?:(?:[$€£](?!\d\b[^,.])|\b[A-Z]{{3}} (?=\d+[,.]\d))\d[\d,.]{{0,20}}(?<=\d)"
            rf"|\d[\d,.]{{0,20}}+ (?:[A-Z][a-z]+ ){{0,2}}(?i:{any_of(words.CURRENCIES)})\b(?: \([A-Z]{{3}}\))?)",
            LIKELY,
            min_digits=1,
            margin=36,
        ),
        "It is a sum of money.",
    ),
)

# Counts only if the value is no everyday word.
LOGIN = Rule(
    PatternRecognizer(
        "username",
        r"(?<![\w-])(?:for|as|[Cc]ustomer|[Uu]ser|username|login) (?P<value>[a-z][a-z\d_]{3,24})(?![\w@'-]|\.\w)",
        ONLY_IN_CONTEXT,
        "account customer login logged password user username token credentials",
    ),
    "It is no ordinary word, and stands where a login would.",
)

# These count only where nothing above, and no model, says what the value is.
FALLBACK = (
    Rule(
        PatternRecognizer(
            "identifier",
            r"(?<![\w#/-])(?<!\d[.,])\w++(?:[-/.:]\w++){0,8}+(?![%,]\d)",
            LIKELY,
            check=_is_code,
            min_digits=2,
        ),
        "A long number or code can single someone out.",
    ),
    Rule(
        PatternRecognizer(
            "identifier", r"(?<![\w.,-])\d{2,6}(?: \d{2,6}){1,7}\b", LIKELY, check=_has_many_digits, min_digits=7
        ),
        "A long number can single someone out.",
    ),
    Rule(
        PatternRecognizer(
            "credential",
            r"(?<!\S)(?=\S{0,40}?[a-z])(?=\S{0,40}?[A-Z])(?=\S{0,40}?\d)"
            r"(?=\S{0,40}?[!$%^*#+])[^\s\"=:/]{8,40}(?<![.,])(?=[.,]?(?!\S))",
            LIKELY,
            min_digits=1,
        ),
        "It mixes letters, digits and symbols as a password does.",
    ),
)
