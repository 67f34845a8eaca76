"""Web addresses. Without a scheme, only endings that are seldom a file type or an attribute count."""

from leakgauge.text.patterns import LIKELY, SURE, PatternRecognizer, any_of

_CHARACTER = r"""[^\s<>"`|\\^{}()\[\]“”«»\u3000-\u303f]"""
# An apostrophe may be a part of the address, but not one that closes a string in code.
_NO_CLOSING_QUOTE = r"(?!'(?:[,;:+]|/>|\.\w{1,20}\())"
# A comma may be a part too, unless a comma has opened the address as a cell of a row.
_CELL = r"(?P<cell>(?<=,))?+"
_REST = (
    rf"(?:='\w[\w%+.@-]{{0,64}}+'|{_NO_CLOSING_QUOTE}(?(cell)(?!,)){_CHARACTER}"
    rf"|\({_CHARACTER}{{0,200}}+\)|\[{_CHARACTER}{{0,200}}+\])*(?<![.,;:!?'*])"
)
_ENDINGS = "com org net edu gov biz io co uk de fr nl eu ca au nz ch se dk fi ru br jp cn za ie es mx"
_ENDINGS_BEFORE_A_PATH = "me ly gl be gg tv ai app dev info it in us pl pt at no social"
_HOST = rf"(?<![\w@.-])(?<![a-z]://){_CELL}(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,6}}"

URL = (
    PatternRecognizer("url", rf"(?i)\b{_CELL}[a-z][a-z0-9+]{{1,15}}+://(?=[\w\[/:]){_REST}", SURE, substrings=("://",)),
    PatternRecognizer("url", rf"(?i)(?<![\w@./-]){_CELL}www\.(?=\w){_REST}", SURE, substrings=("www.",)),
    PatternRecognizer(
        "url",
        rf"{_HOST}(?:{any_of(_ENDINGS)}(?![\w@(-]|\.\w)(?::\d{{2,5}})?(?:/{_REST})?"
        rf"|{any_of(_ENDINGS_BEFORE_A_PATH)}/(?=\w){_REST})",
        LIKELY,
        keywords=f"{_ENDINGS} {_ENDINGS_BEFORE_A_PATH}",
        substrings=tuple(sorted({f".{ending}" for ending in f"{_ENDINGS} {_ENDINGS_BEFORE_A_PATH}".split()})),
    ),
)
