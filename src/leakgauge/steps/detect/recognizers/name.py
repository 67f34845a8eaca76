"""Names that a title or a turn of phrase announces. Other names need a model."""

from leakgauge.text.name_vocabulary import NOT_NAMES, PARTICLES
from leakgauge.text.patterns import LETTER, LIKELY, LOWER, UPPER, PatternRecognizer, any_of

_TITLES = "Mr Mrs Ms Miss Mx Dr Prof Mme Mlle Herr Frau Sra"
_WORD = rf"(?!(?i:{any_of(NOT_NAMES)})\b)(?:[{UPPER}]')?[{UPPER}][{LOWER}][{LETTER}]{{0,24}}+"
_PART = rf"{_WORD}(?:-[{LETTER}]{{2,24}}+)?"
_INITIALS = rf"(?:[{UPPER}]\.[ -]?){{0,3}}"
_NEXT = rf"{_INITIALS}(?:{any_of(PARTICLES)} ){{0,2}}{_PART}"
_NAME = rf"{_NEXT}(?: {_NEXT}(?!:)){{0,2}}"

NAME = (
    PatternRecognizer(
        "person",
        rf"\b{any_of(_TITLES)}\.? {_NAME}",
        LIKELY,
        substrings=tuple(f"{title}{end}" for title in _TITLES.lower().split() for end in (" ", ". ")),
        keywords=_TITLES.lower(),
        margin=60,
        covers_label=False,
    ),
    PatternRecognizer(
        "person",
        rf"\b(?i:(?:my|his|her|full|first|last|maiden) name is|surname is|dear) (?P<value>{_NAME})",
        LIKELY,
        substrings=("name is ", "dear "),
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
        keywords="name surname spelled spelt spell",
        covers_label=False,
    ),
)
