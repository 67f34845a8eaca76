"""E-mail addresses, also where they are spelt out to escape scrapers."""

import re

from leakgauge.text.patterns import LETTER, LIKELY, SURE, PatternRecognizer

_LOCAL = rf"[\w{LETTER}.%+-]"
_PART = rf"[\d{LETTER}][\w{LETTER}-]{{0,62}}+"
_AT = r"(?: ?[\[({<]at[\])}>] ?| @ )"
_DOT = r"(?: ?[\[({<]dot[\])}>] ?| dot )"
_SCALED_IMAGE = re.compile(r"@\d(?:\.\d)?x\.(?:png|jpe?g|gif|webp|svg|avif|pdf)$")

EMAIL = (
    PatternRecognizer(
        "email",
        rf"(?<!{_LOCAL})(?:{_LOCAL}*\.\.(?=\w))?+[.%+-]*+"
        rf"(?P<value>(?:[{LETTER}.]{{1,30}}')?{_LOCAL}++@(?:{_PART}\.){{1,8}}[{LETTER}]{{2,24}})",
        SURE,
        check=lambda value: not _SCALED_IMAGE.search(value),
        substrings=("@",),
    ),
    # A login on a host, or an address cut short. After the @ of a package comes a version.
    PatternRecognizer(
        "email",
        rf"(?<!{_LOCAL})\w{_LOCAL}++@(?!latest|sha\d|v\d)[A-Za-z][\w-]{{2,}}+(?!\.\w)",
        LIKELY,
        substrings=("@",),
    ),
    PatternRecognizer(
        "email",
        rf"(?i)(?<!{_LOCAL})\w{_LOCAL}{{0,63}}+(?:{_DOT}\w{{1,30}}+){{0,3}}"
        rf"(?:{_AT}(?:{_PART}(?:\.|{_DOT})){{1,4}}|(?:@| at )(?:{_PART}\.){{0,2}}(?:{_PART}{_DOT}){{1,4}}"
        r"| at (?:gmail|hotmail|yahoo|outlook|icloud)\.)[a-z]{2,12}\b",
        LIKELY,
        substrings=(
            "at]",
            "at)",
            "at}",
            "at>",
            " @ ",
            " dot ",
            "dot]",
            "dot)",
            "mail.",
            "yahoo.",
            "outlook.",
            "icloud.",
        ),
        margin=90,
    ),
)
