"""Names that a title or a turn of phrase announces. Other names need a model."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import (
    ANNOUNCING_TITLES,
    PARTICLES,
)
from leakgauge.text.patterns import LETTER, LIKELY, LOWER, UPPER, PatternRecognizer, any_capitalized, any_of

_WORD = rf"(?!(?i:{any_of(ALL_LANGUAGES.not_names)})\b)(?:[{UPPER}]')?[{UPPER}][{LOWER}][{LETTER}]{{0,24}}+"
_PART = rf"{_WORD}(?:-[{LETTER}]{{2,24}}+)?"
_INITIALS = rf"(?:[{UPPER}]\.[ -]?){{0,3}}"
_NEXT = rf"{_INITIALS}(?:{any_of(PARTICLES)} ){{0,2}}{_PART}"
_NAME = rf"{_NEXT}(?: {_NEXT}(?!:)){{0,2}}"

NAME = (
    PatternRecognizer(
        "person",
        rf"\b{any_capitalized(ANNOUNCING_TITLES)}\.? {_NAME}",
        LIKELY,
        substrings=tuple(f"{title}{end}" for title in sorted(ANNOUNCING_TITLES) for end in (" ", ". ")),
        keywords=ANNOUNCING_TITLES,
        margin=60,
        covers_label=False,
    ),
    PatternRecognizer(
        "person",
        rf"\b(?i:{any_of(ALL_LANGUAGES.name_introductions)}) (?P<value>{_NAME})",
        LIKELY,
        substrings=tuple(f"{phrase} " for phrase in ALL_LANGUAGES.name_introductions),
        margin=60,
        covers_label=False,
    ),
    PatternRecognizer(  # the display name of an e-mail address
        "person",
        rf"(?:[:,;] |^|\")(?P<value>{_PART},? {_NAME})\"? <[\w.+-]{{1,64}}+@",
        LIKELY,
        substrings=(" <",),
        margin=72,
        covers_label=False,
    ),
    PatternRecognizer(  # a name spelt out in a call
        "person",
        r"(?<![\w'-])[A-Za-z]([ -])(?:[A-Za-z]\1){2,24}[A-Za-z](?![\w'])",
        LIKELY,
        keywords=ALL_LANGUAGES.spelling_context,
        covers_label=False,
    ),
)
