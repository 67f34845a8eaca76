"""Names that a title or a turn of phrase announces. Other names need a model."""

from leakgauge.detect.shape import LETTER, LIKELY, LOWER, UPPER, Shape, any_of
from leakgauge.detect.vocabulary import NOT_NAMES, PARTICLES

_TITLES = "Mr Mrs Ms Miss Mx Dr Prof Mme Mlle Herr Frau Sra"
_WORD = rf"(?!(?i:{any_of(' '.join(sorted(NOT_NAMES)))})\b)(?:[{UPPER}]')?[{UPPER}][{LOWER}][{LETTER}]{{0,24}}+"
_PART = rf"{_WORD}(?:-[{LETTER}]{{2,24}}+)?"
_INITIALS = rf"(?:[{UPPER}]\.[ -]?){{0,3}}"
_NAME = rf"{_INITIALS}{_PART}(?: (?:{any_of(' '.join(sorted(PARTICLES)))} ){{0,2}}{_INITIALS}{_PART}(?!:)){{0,2}}"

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
        rf"\b(?i:(?:my|his|her) (?:full )?name is|dear) (?P<value>{_NAME})",
        LIKELY,
        marks=(" name is ", "dear "),
        reach=60,
        dependable=False,
    ),
)
