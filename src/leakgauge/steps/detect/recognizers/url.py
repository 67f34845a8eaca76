"""Web addresses. Without a scheme, only endings that are seldom a file type or an attribute count."""

from leakgauge.text.patterns import LIKELY, SURE, PatternRecognizer, any_of

_CHARACTER = r"""[^\s<>"`|\\^{}()\[\]“”«»\u3000-\u303f]"""
_REST = rf"(?:{_CHARACTER}|\({_CHARACTER}{{0,200}}+\)|\[{_CHARACTER}{{0,200}}+\])*(?<![.,;:!?'*])"
_ENDINGS = "com org net edu gov biz io co uk de fr nl eu ca au nz ch se dk fi ru br jp cn za ie es mx"
_ENDINGS_BEFORE_A_PATH = "me ly gl be gg tv ai app dev info it in us pl pt at no social"
_HOST = r"(?<![\w@.-])(?:[a-z0-9][a-z0-9-]{0,62}+\.){1,6}"

URL = (
    PatternRecognizer("url", rf"(?i)\b[a-z][a-z0-9+]{{1,15}}+://(?=[\w\[/:]){_REST}", SURE, substrings=("://",)),
    PatternRecognizer("url", rf"(?i)(?<![\w@./-])www\.(?=\w){_REST}", SURE, substrings=("www.",)),
    PatternRecognizer(
        "url",
        rf"{_HOST}(?:{any_of(_ENDINGS)}(?![\w@(-]|\.\w)(?::\d{{2,5}})?(?:/{_REST})?"
        rf"|{any_of(_ENDINGS_BEFORE_A_PATH)}/(?=\w){_REST})",
        LIKELY,
        keywords=f"{_ENDINGS} {_ENDINGS_BEFORE_A_PATH}",
        substrings=tuple(sorted({f".{ending[0]}" for ending in f"{_ENDINGS} {_ENDINGS_BEFORE_A_PATH}".split()})),
    ),
)
