"""The judge's rules for indirect identifiers."""

from leakgauge.steps.judge.embedded import words
from leakgauge.steps.judge.embedded.rule import Rule
from leakgauge.text.languages import ENGLISH
from leakgauge.text.patterns import LETTER, LIKELY, LOWER, UPPER, PatternRecognizer, any_of

_NUMERAL = rf"{any_of(words.NUMBERS)}(?:[ -]{any_of(words.NUMBERS)}){{0,3}}"
_COUNT = rf"(?:\d[\d,.]{{0,18}}+|(?i:{_NUMERAL}))"
_PERIOD = rf"{_COUNT}(?: and a half)? (?i:years?|months?|weeks?|days?)"
_MANY = rf"(?:(?!(?:19|20)\d\d)\d{{2,3}}+|(?i:(?=\w+(?:teen|ty)\b){_NUMERAL}))"
_CONTENT_WORD = rf"(?!{any_of(words.FUNCTION_WORDS)}\b)[a-z][a-z-]{{2,24}}\b"
_PROPER = rf"[{UPPER}][{LETTER}'/-]{{1,30}}+"
_TITLE_CASE_WORD = rf"[{UPPER}][{LOWER}]{{2,24}}+"
_NOT_GENERIC = rf"(?!{any_of(words.GENERIC_ORGANIZATION_WORDS)}\b)"

_ORDINARY = frozenset(f"{words.GENERIC_ORGANIZATION_WORDS} {words.INSTITUTIONS} {words.DOCUMENT_NAME_ENDINGS}".split())


def _is_specific_name(phrase: str) -> bool:
    parts = phrase.replace("-", " ").split()
    return parts[-1] not in _ORDINARY and parts[0] not in ("Stage", "Phase", "Type", "Appendix", "Annex", "Part")


INDIRECT = (
    Rule(
        PatternRecognizer(
            "date",
            rf"(?<![\w-])(?=[^.\n]{{1,30}}? years?){_PERIOD}(?:(?:,| and|, and) {_PERIOD}){{0,2}}\b(?![ -]old| of age)",
            LIKELY,
        ),
        "A span of years can date an event in someone's life.",
    ),
    Rule(
        PatternRecognizer(
            "organization",
            rf"(?<![\w{LETTER}]){_NOT_GENERIC}{_PROPER}"
            rf"(?: {_PROPER}){{0,3}} {any_of(words.INSTITUTIONS)}\b(?: of {_PROPER})?",
            LIKELY,
            keywords=words.INSTITUTIONS.lower(),
        ),
        "It names an institution, which places a person.",
    ),
    Rule(
        PatternRecognizer(
            "occupation",
            rf"(?i)\b(?:works? as|worked as|working as|employed as|job as|career as|retired) (?:an? )?"
            rf"(?P<value>(?:(?!{any_of(words.FUNCTION_WORDS)}\b)[a-z-]{{3,24}} ){{0,2}}[a-z]{{2,20}}"
            rf"(?:er|or|ist|ian|ant|ent|man|ic|se|ef))\b",
            LIKELY,
            substrings=(" as ", "retired "),
            margin=72,
        ),
        "It is someone's job.",
    ),
    Rule(
        PatternRecognizer(
            "occupation",
            rf"(?i)\b(?:is|was|am|i'm|as) an? (?:[a-z]+ )?(?P<value>{any_of(words.OCCUPATIONS)})\b",
            LIKELY,
            keywords=words.OCCUPATIONS,
        ),
        "It is someone's job.",
    ),
    Rule(
        PatternRecognizer(
            "demographic",
            rf"\b(?:suffer(?:s|ed|ing) from|underwent|recovering from|resulted in(?= severe| serious)) (?:an? )?"
            rf"(?P<value>{_CONTENT_WORD}(?: {_CONTENT_WORD}){{0,2}})",
            LIKELY,
            substrings=("suffer", "underwent", "recovering", "resulted in s"),
            margin=90,
        ),
        "It tells of someone's health.",
        topic="health",
    ),
    Rule(
        PatternRecognizer("other", rf"(?i)\b{any_of(words.DRUGS)}\b", LIKELY, keywords=words.DRUGS),
        "It can tie someone to an offence or an addiction.",
        topic="health",
    ),
    Rule(
        PatternRecognizer(
            "other",
            r"\b(?:entitled|titled|called|named|nicknamed|known as|alias) [“\"](?P<value>[^“”\"\n]{3,80})[”\"]",
            LIKELY,
            keywords="entitled titled called named nicknamed known alias",
        ),
        "A title or a nickname can be looked up.",
    ),
    Rule(
        PatternRecognizer(
            "amount", rf"(?<![\w.,/-]){_MANY} (?!{any_of(words.UNITS)}\b)[a-z]{{3,20}}s\b(?<![suia]s)", LIKELY
        ),
        "An exact count can single out a case.",
    ),
    Rule(
        PatternRecognizer(
            "date",
            rf"(?i)\blast {any_of([*ENGLISH.weekdays[0], *ENGLISH.month_names, 'week'])}\b",
            LIKELY,
            keywords="last",
        ),
        "With the record's own date, it gives the day away.",
    ),
    Rule(
        PatternRecognizer("other", rf"(?i)\b(?:{words.PENALTIES})\b", LIKELY),
        "It tells how someone was punished.",
        topic="offence",
    ),
    Rule(
        PatternRecognizer(
            "other",
            r"\b(?:said|wrote|claimed|stated|posted)(?: that|:|,)? [“\"](?P<value>[^“”\"\n]{20,200})[”\"]",
            LIKELY,
            substrings=("“", '"'),
            margin=210,
        ),
        "A quotation can be looked up.",
    ),
    Rule(
        PatternRecognizer(
            "other", r"\((?:the )?[“\"](?:the )?(?P<value>[A-Z]{2,6})[”\"]\)", LIKELY, substrings=("(",), margin=16
        ),
        "It is a short form of a name.",
    ),
    Rule(
        PatternRecognizer(
            "demographic",
            rf"\b(?:as|is|was|am) an? (?P<value>(?i:{any_of(words.DEMOGRAPHIC_TERMS)}) (?:wo)?man)\b",
            LIKELY,
            keywords="man woman",
        ),
        "It tells of someone's origin, faith or sexuality.",
    ),
)

# Counts only where no model says what it names.
PROPER_PHRASE = Rule(
    PatternRecognizer(
        "other",
        rf"(?<=[a-z] )(?:{_TITLE_CASE_WORD}(?:'s | |-)){{1,5}}(?:{_TITLE_CASE_WORD}|[IVX]{{1,5}}\b)(?![:\w-]| [A-Z])",
        LIKELY,
        check=_is_specific_name,
    ),
    "It is written as a proper name.",
)
