"""Stretches that look like personal data and are not: versions, timings, measurements, names in code."""

from collections.abc import Sequence

from leakgauge.core.labels import root
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.records import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import SURE, PatternRecognizer, any_of
from leakgauge.text.view import NormalizedView

_VERSION = """version versions ver release build firmware kernel driver upgrade upgraded downgrade updated sdk section
    clause"""
_CLOCK = "ts time timestamp epoch millis mtime ctime created updated expires exp iat at"
_COUNTS = "size bytes length count total rows offset elapsed duration latency seed port pid status errno"
_UNITS = """ms msec µs ns sec secs second seconds min mins minute minutes kb mb gb tb kib mib gib bytes px hz khz mhz
    ghz fps rpm mg mcg ml mmhg mmol bpm iterations rows requests"""
_FREQUENCIES = ALL_LANGUAGES.frequencies
_STANDARDS = "iso iec ieee rfc cve cwe pep icd isbn sha commit"
_SOURCE_FILES = "py md sh js ts tsx rs go rb java cpp yaml yml toml json ini cfg conf lock exe dll css"

_HARMLESS = (
    PatternRecognizer(
        "version",
        rf"(?i)(?:\b{any_of(_VERSION)}\W{{1,4}}(?:(?:is|to|from) )?|\bv|[a-z]/|[=~^]=)\d{{1,5}}"
        rf"(?:\.\d{{1,6}}){{1,4}}(?:-\w{{1,12}}){{0,2}}",
        SURE,
        min_digits=2,
        margin=16,
    ),
    PatternRecognizer(
        "timestamp",
        rf"(?i)(?<![a-z]){any_of(_CLOCK)}(?:_?ms)?\"?(?:[=:] ?|(?<!at) )1\d{{9}}(?:\d{{3}}){{0,3}}\b",
        SURE,
        min_digits=10,
        margin=12,
    ),
    PatternRecognizer(
        "count",
        rf"(?i)(?<![a-z])(?:{any_of(_COUNTS)}\"?[=:] ?|(?:port|pid) (?=\d{{1,5}}\b))\d{{1,12}}\b(?![-/])",
        SURE,
        min_digits=1,
        keywords=_COUNTS,
        margin=10,
    ),
    PatternRecognizer(
        "decimal",
        r"(?<![\w.])0\.\d++(?!\.\d)|(?<![\w.])\d++\.\d++[eE][-+]?\d+|(?<![\w.])\d\.\d{9,}+(?![.,] ?-?\d)",
        SURE,
        min_digits=2,
    ),
    PatternRecognizer(
        "measure",
        rf"(?i)(?<![\w.:/-])\d[\d.,/]{{0,14}}+[ -]?{any_of(_UNITS)}\b",
        SURE,
        min_digits=1,
        keywords=_UNITS,
        margin=4,
    ),
    PatternRecognizer("resolution", r"\b\d{3,4}[x×]\d{3,4}\b", SURE, min_digits=6),
    PatternRecognizer(
        "duration",
        r"(?i)\b(?:elapsed|duration|uptime|took|eta)\W{1,3}\d\d?(?::\d\d){1,2}\b",
        SURE,
        min_digits=3,
        margin=10,
    ),
    PatternRecognizer("frequency", rf"(?i)\b{any_of(_FREQUENCIES)}\b", SURE, keywords=_FREQUENCIES),
    PatternRecognizer(
        "standard",
        rf"(?i)\b{any_of(_STANDARDS)}(?:256)?[ :-]{{1,2}}(?=[a-f]{{0,6}}\d)[\da-f.-]{{2,64}}\b",
        SURE,
        keywords=_STANDARDS,
    ),
    PatternRecognizer(
        "this machine", r"\b(?:127\.0\.0\.1|0\.0\.0\.0|255\.255\.\d{1,3}\.\d{1,3})\b(?::\d+)?", SURE, min_digits=4
    ),
    PatternRecognizer(
        "source file",
        rf"(?<![\w.@-])[\w-]{{1,40}}+\.{any_of(_SOURCE_FILES)}\b(?![./@]\w)",
        SURE,
        keywords=_SOURCE_FILES,
    ),
    PatternRecognizer(
        "call",
        r"\b(?:(?:logging|logger|log|console|self|os|sys)"
        r"(?:\.[a-z_]\w{0,30}+){1,3}\b(?<!\.com)(?<!\.org)(?<!\.net)(?!@)"
        r"|[a-z_]\w{0,30}+(?:\.\w{1,30}+){1,3}(?=\())",
        SURE,
        substrings=("logging.", "logger.", "log.", "console.", "self.", "os.", "sys.", "()"),
    ),
)


def drop_harmless(view: NormalizedView, spans: Sequence[Span]) -> list[Span]:
    """Without the spans that lie wholly in a harmless stretch. A name is never harmless."""
    if not spans:
        return []
    harmless = SpanIndex(span for recognizer in _HARMLESS for span in recognizer.find(view))
    return [span for span in spans if root(span.label) == "person" or not harmless.holds(span)]
