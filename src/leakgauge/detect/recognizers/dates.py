"""Dates in figures and in words, times of day, and ages."""

import re
from collections.abc import Iterator

from leakgauge.detect.recognizers.local import LocalRecognizer, in_any_case, keywords_of
from leakgauge.text.languages import ALL_LANGUAGES, BESIDES_ENGLISH, ENGLISH
from leakgauge.text.languages.vocabulary import Vocabulary
from leakgauge.text.patterns import CONFIRMED, LETTER, LIKELY, POSSIBLE, PatternRecognizer, any_of

_OTHER_MONTHS = ALL_LANGUAGES.month_names - ENGLISH.month_names
_MONTH = rf"(?:{any_of(ENGLISH.month_names)}|{in_any_case(_OTHER_MONTHS)})(?![a-z])"
_ENGLISH_MONTH = rf"{any_of(ENGLISH.month_names)}(?![a-z])"
_D, _M, _YEAR = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:1[0-2]|0?[1-9])", r"(?:1[89]|20)\d\d"
_DAY = rf"{_D}{any_of(ALL_LANGUAGES.day_suffixes)}?"
_UNTIL = rf"\.?(?: ?- ?| {in_any_case(ALL_LANGUAGES.day_range_links)} )"
_DAYS = rf"{_DAY}(?:{_UNTIL}{_DAY})?"
_OF_THE_MONTH = rf"(?:{any_of(ALL_LANGUAGES.day_month_links)} )?"
_THEN_YEAR = rf"(?:\.?,?\s{{1,2}}(?:{in_any_case(ALL_LANGUAGES.month_year_links)} )?(?:{_YEAR}|'\d\d)|,{_YEAR})"
_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d"
_SECONDS = r":[0-5]\d(?:[.,]\d{1,9})?"
_AM_PM = r" ?[ap](?:m\b|\.m\b\.?)"
_ZONE = r"(?:z\b| ?[+-]\d\d:?\d\d\b| (?:utc|gmt|[ecmp][sd]t|ces?t|bst|ist)\b)?"
_THEN_TIME = rf"(?:[t :]{_CLOCK}(?:{_SECONDS})?(?:{_AM_PM})?{_ZONE})?"
_START, _END = r"(?<![^\W_])(?<!\d[-./])", r"(?![^\W_]|[./]\d)"
_AFTER_AT = f"(?:{'|'.join(f'(?<={word} )' for word in ENGLISH.time_prepositions)})"
_LETTER = f"[{LETTER}]"
_VERB = re.compile(r"\d+ may|may \d+|\d+ mar(?:ch)?")


def _is_not_a_verb(value: str) -> bool:
    return not _VERB.fullmatch(value)


def _local_forms(code: str, words: Vocabulary) -> Iterator[PatternRecognizer]:
    """What is a date or a time in this language, but in English might be anything: "3 mars", "5 set", "el 3/05"."""
    full, short = set().union(*words.months), set().union(*words.short_months)
    month = rf"{in_any_case(full)}(?!{_LETTER})"
    link = rf"(?:{in_any_case(words.day_month_links)} )?"
    year = rf"\.?,? ?(?:{in_any_case(words.month_year_links)} )?{_YEAR}"
    yield LocalRecognizer(
        "date",
        rf"{_START}(?:{_DAYS}(?:\. ?| ){link}(?:{month}(?:{year})?|{in_any_case(short)}(?:{year}|(?=\.)))"
        rf"|{_D}([-/.]){in_any_case(short)}\.?\1(?:{_YEAR}|\d\d)){_END}",
        CONFIRMED,
        min_digits=1,
        keywords=full | short,
        margin=24,
        language=code,
        unless_english=True,
    )
    days = {spelling for row in words.numerals for number in row[2:22] for spelling in number.split("/")}
    yield LocalRecognizer(
        "date",
        rf"(?<!{_LETTER}|-){in_any_case(words.day_ordinals | days)} {link}{month}(?:{year})?",
        LIKELY,
        substrings=tuple(f" {name}" for name in sorted(full - ENGLISH.month_names)),
        keywords=full - ENGLISH.month_names,
        margin=20,
        language=code,
        unless_english=True,
    )
    yield LocalRecognizer(
        "date",
        rf"(?<!{_LETTER}){in_any_case(words.date_prepositions)} (?P<value>(?:{_D}(?:\.{_M})?{_UNTIL})?"
        rf"(?:{_D}\.{_M}\.(?:{_YEAR}|\d\d)?|{_D}[-/](?:0[1-9]|1[0-2])))(?![\w%]|[-./,]\d)",
        LIKELY,
        min_digits=2,
        keywords=keywords_of(words.date_prepositions),
        margin=16,
        language=code,
    )
    hour, hour_word = r"(?:[01]?\d|2[0-3])", in_any_case(words.hour_words)
    yield LocalRecognizer(
        "time",
        rf"(?<!{_LETTER}){in_any_case(words.time_prepositions)} "
        rf"(?P<value>{hour}(?:[:h][0-5]\d|\.[0-5]\d(?= {hour_word})))(?![\w%]|[:.]\d)",
        LIKELY,
        min_digits=3,
        keywords=keywords_of(words.time_prepositions),
        margin=12,
        language=code,
        unless_english=True,
    )


DATE = (
    PatternRecognizer(
        "date",
        rf"(?i){_START}(?:{_YEAR}([-/.]){_M}\1{_D}|{_D}([-/.]){_D}\2{_YEAR}|{_D}\. {_M}\. {_YEAR}){_THEN_TIME}"
        rf"(?:-(?:{_YEAR}[-/.]{_M}[-/.]{_D}|{_D}[-/.]{_D}[-/.]{_YEAR}))?{_END}(?!-\d)",
        CONFIRMED,
        min_digits=6,
        margin=4,
    ),
    PatternRecognizer(
        "date",
        rf"{_START}(?:{_D}([-/]){_D}\1\d\d|[0-3]\d\.[01]\d\.\d\d"
        rf"|{_M}/{_YEAR}|{_YEAR}[01]\d[0-3]\dT\d{{4,6}}Z?){_END}(?!-\d)",
        LIKELY,
        min_digits=4,
    ),
    PatternRecognizer(
        "date",
        rf"(?:{_YEAR}[年년] ?)?{_M}[月월] ?{_D}[日일]|{_YEAR}[年년] ?{_M}[月월]",
        CONFIRMED,
        substrings=("月", "월"),
        margin=6,
    ),
    PatternRecognizer(
        "date",
        rf"(?i)(?<![^\W_])(?:(?=\d)(?:{_D}([-/.]?){_MONTH}\1(?:{_YEAR}|\d\d){_THEN_TIME}|{_YEAR}[-/ ]{_MONTH}[-/ ]{_D}"
        rf"|{_DAYS}\.?\s{{1,2}}{_OF_THE_MONTH}(?:{_MONTH}{_THEN_YEAR}|{_ENGLISH_MONTH}))"
        rf"|(?=[a-z][a-zà-ÿÀ-Þ]{{2}})(?:{_ENGLISH_MONTH}"
        rf"(?:\.?\s{{1,2}}(?:the )?{_DAYS}(?:{_THEN_YEAR}| {_CLOCK}{_SECONDS})?"
        rf"|[-/](?:{_D}[-/])?(?:{_YEAR}|\d\d))|{_MONTH}{_THEN_YEAR}))(?![^\W_]|[.,:]\d\d\d\b)",
        CONFIRMED,
        check=_is_not_a_verb,
        min_digits=1,
        keywords=ALL_LANGUAGES.month_names,
        margin=12,
    ),
    PatternRecognizer(
        "date",
        rf"(?i)\b(?:(?:twenty|thirty)[ -])?{any_of(ENGLISH.day_ordinals)} (?:day )?of {_ENGLISH_MONTH}{_THEN_YEAR}?",
        LIKELY,
        substrings=("th of ", "st of ", "nd of ", "rd of ", " day of "),
        margin=20,
    ),
    PatternRecognizer("date", rf"{_START}(?:19|20)\d\d{_END}", POSSIBLE, min_digits=4),
    PatternRecognizer(
        "time",
        rf"(?i)(?<![\w:.])(?:{_CLOCK}(?:{_SECONDS}(?:{_AM_PM})?|{_AM_PM})|{_M}(?:\.[0-5]\d)?{_AM_PM}|{_AFTER_AT}{_CLOCK})"
        rf"{_ZONE}(?!\w|:\w)",
        LIKELY,
        min_digits=1,
        margin=4,
    ),
    PatternRecognizer("time", rf"(?<![\w:.]){_CLOCK}(?!\w|:\w)", POSSIBLE, min_digits=3),
    *(form for code, words in BESIDES_ENGLISH.items() for form in _local_forms(code, words)),
)


_AFTER_AN_AGE = {phrase.replace(" ", space) for phrase in ALL_LANGUAGES.after_an_age for space in " -"}
_OLD = rf"[ -]?{in_any_case(_AFTER_AN_AGE)}(?![\w{LETTER}])"
_AGE_WORDS = keywords_of(ALL_LANGUAGES.after_an_age)
_AGE = r"(?P<value>1[01]\d|\d\d?)"

# "A 55-year-old" singles out nobody below 90, where HIPAA draws the line too.
AGE = (
    PatternRecognizer(
        "age", rf"(?<![\w.])(?P<value>9\d|1[01]\d){_OLD}", LIKELY, min_digits=2, keywords=_AGE_WORDS, margin=14
    ),
    PatternRecognizer(
        "age",
        rf"(?i)(?<![\w{LETTER}])(?P<value>{any_of(ENGLISH.top_age_stems)}[a-z]{{0,3}}(?:[ -][a-z]{{3,5}})??){_OLD}",
        LIKELY,
        substrings=tuple(sorted(ENGLISH.top_age_stems)),
        margin=24,
    ),
    PatternRecognizer(
        "age", rf"(?<![\w.])(?P<value>\d\d?){_OLD}", POSSIBLE, min_digits=1, keywords=_AGE_WORDS, margin=14
    ),
    PatternRecognizer(
        "age",
        rf"(?i)(?<![\w{LETTER}])(?:{in_any_case(ALL_LANGUAGES.before_an_age)}"
        rf"|{any_of(ENGLISH.before_a_stated_age)}(?= \d\d(?:[.,;!]| and | years? old|$))) "
        rf"{_AGE}(?![\w%+-]|[.,]\d| (?:and|or) (?:over|older|under|above)| to \d)",
        LIKELY,
        min_digits=1,
        keywords={*keywords_of(ALL_LANGUAGES.before_an_age), "i", "he", "she", *ENGLISH.before_a_stated_age},
        margin=12,
    ),
    *(
        LocalRecognizer(  # "tiene 20 años", but not "tiene 20 años de experiencia"
            "age",
            rf"(?<![\w{LETTER}]){in_any_case(words.before_years_of_age)} {_AGE}(?:{_OLD}| "
            rf"{in_any_case(words.years_of_age)}(?![\w{LETTER}]| {any_of(words.articles)}[ ']))",
            LIKELY,
            min_digits=1,
            keywords=words.years_of_age,
            margin=16,
            language=code,
            unless_english=True,
        )
        for code, words in BESIDES_ENGLISH.items()
    ),
)
