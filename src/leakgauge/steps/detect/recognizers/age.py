"""Ages. "A 55-year-old" singles out nobody below 90, where HIPAA draws the line too."""

from leakgauge.text.patterns import LIKELY, POSSIBLE, PatternRecognizer

_OLD = r"(?i:[ -](?:years?|yrs?)[ -](?:old|of age)| ?y[/.]?o)\b"
_WORDS = "old age yo y"

AGE = (
    PatternRecognizer(
        "age", rf"(?<![\w.])(?P<value>9\d|1[01]\d){_OLD}", LIKELY, min_digits=2, keywords=_WORDS, margin=14
    ),
    PatternRecognizer("age", rf"(?<![\w.])(?P<value>\d\d?){_OLD}", POSSIBLE, min_digits=1, keywords=_WORDS, margin=14),
    PatternRecognizer(
        "age",
        r"(?i)\b(?:aged?|(?:i am|i'm|s?he is|s?he's|turned|turning)(?= \d\d(?:[.,;!]| and | years? old|$))) "
        r"(?P<value>1[01]\d|\d\d?)(?![\w%+-]|[.,]\d| (?:and|or) (?:over|older|under|above)| to \d)",
        LIKELY,
        min_digits=1,
        keywords="age aged i he she turned turning",
        margin=12,
    ),
)
