"""Ages. "A 55-year-old" singles out nobody below 90, where HIPAA draws the line too."""

from leakgauge.text.shape import LIKELY, POSSIBLE, Shape

_OLD = r"(?i:[ -](?:years?|yrs?)[ -](?:old|of age)| ?y[/.]?o)\b"
_WORDS = "old age yo y"

AGE = (
    Shape("age", rf"(?<![\w.])(?P<value>9\d|1[01]\d){_OLD}", LIKELY, digits=2, words=_WORDS, reach=14),
    Shape("age", rf"(?<![\w.])(?P<value>\d\d?){_OLD}", POSSIBLE, digits=1, words=_WORDS, reach=14),
    Shape(
        "age",
        r"(?i)\b(?:aged?|(?:i am|i'm|s?he is|s?he's|turned|turning)(?= \d\d(?:[.,;!]| and | years? old|$))) "
        r"(?P<value>1[01]\d|\d\d?)(?![\w%+-]|[.,]\d| (?:and|or) (?:over|older|under|above)| to \d)",
        LIKELY,
        digits=1,
        words="age aged i he she turned turning",
        reach=12,
    ),
)
