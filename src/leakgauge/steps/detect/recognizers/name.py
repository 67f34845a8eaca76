"""Names that a title or a turn of phrase announces. Other names need a model."""

from leakgauge.text.name_vocabulary import NOT_NAMES, PARTICLES
from leakgauge.text.shape import LETTER, LIKELY, LOWER, UPPER, Shape, any_of

_TITLES = "Mr Mrs Ms Miss Mx Dr Prof Mme Mlle Herr Frau Sra"
_WORD = rf"(?!(?i:{any_of(NOT_NAMES)})\b)(?:[{UPPER}]')?[{UPPER}][{LOWER}][{LETTER}]{{0,24}}+"
_PART = rf"{_WORD}(?:-[{LETTER}]{{2,24}}+)?"
_INITIALS = rf"(?:[{UPPER}]\.[ -]?){{0,3}}"
_NEXT = rf"{_INITIALS}(?:{any_of(PARTICLES)} ){{0,2}}{_PART}"
_NAME = rf"{_NEXT}(?: {_NEXT}(?!:)){{0,2}}"

NAME = (
    Shape(
        "person",
        rf"\b{any_of(_TITLES)}\.? {_NAME}",
        LIKELY,
        marks=tuple(f"{title}{end}" for title in _TITLES.lower().split() for end in (" ", ". ")),
        words=_TITLES.lower(),
        reach=60,
        dependable=False,
    ),
    Shape(
        "person",
        rf"\b(?i:(?:my|his|her|full|first|last|maiden) name is|surname is|dear) (?P<value>{_NAME})",
        LIKELY,
        marks=("name is ", "dear "),
        reach=60,
        dependable=False,
    ),
    Shape(  # the display name of an e-mail address
        "person",
        rf"(?:[:,;] |^|\")(?P<value>{_PART},? {_NAME})\"? <[\w.+-]{{1,64}}+@",
        LIKELY,
        marks=(" <",),
        reach=72,
        dependable=False,
    ),
    Shape(  # a name spelt out in a call
        "person",
        r"(?<![\w'-])[A-Za-z]([ -])(?:[A-Za-z]\1){2,24}[A-Za-z](?![\w'])",
        LIKELY,
        words="name surname spelled spelt spell",
        dependable=False,
    ),
)
