"""Ages. "A 55-year-old" singles out nobody below 90, where HIPAA draws the line too."""

from leakgauge.detect.local_rules import LocalRecognizer, in_any_case, keywords_of
from leakgauge.text.languages import ALL_LANGUAGES, BESIDES_ENGLISH, ENGLISH
from leakgauge.text.patterns import LETTER, LIKELY, POSSIBLE, PatternRecognizer, any_of

_AFTER = {phrase.replace(" ", space) for phrase in ALL_LANGUAGES.after_an_age for space in " -"}
_OLD = rf"[ -]?{in_any_case(_AFTER)}(?![\w{LETTER}])"
_WORDS = keywords_of(ALL_LANGUAGES.after_an_age)
_NUMBER = r"(?P<value>1[01]\d|\d\d?)"

AGE = (
    PatternRecognizer(
        "age", rf"(?<![\w.])(?P<value>9\d|1[01]\d){_OLD}", LIKELY, min_digits=2, keywords=_WORDS, margin=14
    ),
    PatternRecognizer(
        "age",
        rf"(?i)(?<![\w{LETTER}])(?P<value>{any_of(ENGLISH.top_age_stems)}[a-z]{{0,3}}(?:[ -][a-z]{{3,5}})??){_OLD}",
        LIKELY,
        substrings=tuple(sorted(ENGLISH.top_age_stems)),
        margin=24,
    ),
    PatternRecognizer("age", rf"(?<![\w.])(?P<value>\d\d?){_OLD}", POSSIBLE, min_digits=1, keywords=_WORDS, margin=14),
    PatternRecognizer(
        "age",
        rf"(?i)(?<![\w{LETTER}])(?:{in_any_case(ALL_LANGUAGES.before_an_age)}"
        rf"|{any_of(ENGLISH.before_a_stated_age)}(?= \d\d(?:[.,;!]| and | years? old|$))) "
        rf"{_NUMBER}(?![\w%+-]|[.,]\d| (?:and|or) (?:over|older|under|above)| to \d)",
        LIKELY,
        min_digits=1,
        keywords={*keywords_of(ALL_LANGUAGES.before_an_age), "i", "he", "she", *ENGLISH.before_a_stated_age},
        margin=12,
    ),
    *(
        LocalRecognizer(  # "tiene 20 años", but not "tiene 20 años de experiencia"
            "age",
            rf"(?<![\w{LETTER}]){in_any_case(words.before_years_of_age)} {_NUMBER}(?:{_OLD}| "
            rf"{in_any_case(words.years_of_age)}(?![\w{LETTER}]| {any_of(words.articles)}[ ']))",
            LIKELY,
            min_digits=1,
            keywords=words.years_of_age,
            margin=16,
            language=code,
            in_doubt=True,
        )
        for code, words in BESIDES_ENGLISH.items()
    ),
)
