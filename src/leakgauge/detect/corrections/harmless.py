"""Drops guesses at forms that look personal and are not: versions, timings, measurements, citations, names in code.

Evidence that a value is personal always outranks the form.
"""

import re
from collections.abc import Iterable, Sequence

from leakgauge.detect.cues import find_phrases
from leakgauge.model.labels import root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.patterns import CERTAIN, LIKELY, SURE, PatternRecognizer, RecognizerGroup, any_of, stdnum_check
from leakgauge.text.view import NormalizedView

_VERSION = "version versions ver section clause"
_SOFTWARE = "release build firmware kernel driver sdk"
_THEN = r"\W{1,4}(?:(?:is|to|from) )?"
# Of four parts, as an IP address has, the first two are small, unless the rest is zeros or too long for an address.
_NUMBER = (
    r"(?!(?=(?:\d{1,3}\.){3}\d{1,3}\b)(?!\d\d?\.\d\d?\.|\d+\.0\.0\.0))"
    r"\d{1,5}(?:\.\d{1,6}){1,3}+(?!\.\d)(?:-\w{1,12}){0,2}"
)
_OPERAND = r"\(?(?!0\d)\.?\d[\d,.]{0,14}+\)?"
_CLOCK = "ts time timestamp epoch millis mtime ctime created updated expires exp iat at"
_COUNTS = "size bytes length count total rows offset elapsed duration latency seed port pid status errno"
_UNITS = """ms msec µs ns sec secs second seconds min mins minute minutes kb mb gb tb kib mib gib bytes px hz khz mhz
    ghz fps rpm mg mcg ml mmhg mmol bpm iterations rows requests"""
_TIMERS = "elapsed duration uptime took eta"
_STANDARDS = "iso iec ieee rfc cve cwe pep icd isbn"
_SOURCE_FILES = "py md sh js ts tsx rs go rb java cpp yaml yml toml json ini cfg conf lock exe dll css"
_ANNOTATIONS = """Override Autowired Deprecated SuppressWarnings Test BeforeEach AfterEach Bean Component Entity Inject
    Injectable Transactional RestController RequestMapping GetMapping PostMapping Nullable NotNull"""
_ACTS = "regulation directive decision verordnung richtlinie reglamento directiva règlement regolamento direttiva"
_PROVISION = r"\d{1,5}[a-z]?(?:[.-]\d{1,4}[a-z]?)?(?![-./]?\d)(?: ?\(\w{1,4}\)){0,5}"

HARMLESS_FORMS = (
    PatternRecognizer(
        "version", rf"(?i)\b{any_of(_VERSION)}{_THEN}{_NUMBER}", SURE, min_digits=2, keywords=_VERSION, margin=16
    ),
    PatternRecognizer("version", rf"(?:\b[vV]|\b[A-Z][a-z][A-Za-z]{{0,20}}/|[=~^]=){_NUMBER}", SURE, min_digits=2),
    PatternRecognizer(
        "software", rf"(?i)\b{any_of(_SOFTWARE)}{_THEN}{_NUMBER}", SURE, min_digits=2, keywords=_SOFTWARE, margin=16
    ),
    PatternRecognizer(
        "package",
        r"(?<![\w.@/-])(?:(?:@?[a-z][\w.-]{0,40}+/){0,3}[a-z][a-z\d._-]{0,60}+@"
        r"(?:[~^]?v?\d{1,3}(?:\.(?:\d{1,4}|x)){1,2}(?:-(?:alpha|beta|rc|next)[.\d]{0,6})?|[v~^]\d{1,3}|latest|next"
        r"|sha256:[\da-f]{6,64}|\dx\.(?:png|jpe?g|gif|webp|svg))"
        r"|@?[a-z][\w-]{0,40}+/[\w.-]{1,60}+@(?:main|master|\d\d?|[\da-f]{40}))(?![\w@-]|\.\w)",
        SURE,
        substrings=("@",),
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
        rf"(?i)(?<![a-z])(?:{any_of(_COUNTS)}\"?[=:] ?|(?:port|pid) (?=\d{{1,5}}\b))(?!0\d)\d{{1,12}}\b(?![-/])",
        SURE,
        min_digits=1,
        keywords=_COUNTS,
        margin=10,
    ),
    PatternRecognizer(
        "measure",
        rf"(?i)(?<![\w.:/-])\d[\d.,/]{{0,14}}+[ -]?{any_of(_UNITS)}\b",
        SURE,
        min_digits=1,
        keywords=_UNITS,
        margin=4,
    ),
    PatternRecognizer(
        "calculation",
        rf"(?<![\w.$+/-]){_OPERAND}(?: ?[-+*/x×÷] ?{_OPERAND}){{1,16}}+ ?= ?-?\.?\d[\d,.]{{0,14}}+",
        SURE,
        substrings=("=",),
        min_digits=1,
        margin=48,
    ),
    PatternRecognizer("resolution", r"\b\d{3,4}[x×]\d{3,4}\b", SURE, min_digits=6),
    PatternRecognizer(
        "duration",
        rf"(?i)\b{any_of(_TIMERS)}\W{{1,3}}\d\d?(?::\d\d){{1,2}}\b",
        SURE,
        min_digits=3,
        keywords=_TIMERS,
        margin=10,
    ),
    PatternRecognizer(  # a place in a recording
        "duration",
        r"(?m)[\[(]0?[01]:\d\d:\d\d(?:[.,]\d{1,3})?[\])]|^00:\d\d:\d\d(?:[.,]\d{1,3})?(?=\s)",
        SURE,
        min_digits=5,
    ),
    PatternRecognizer(
        "standard", rf"(?i)\b{any_of(_STANDARDS)}[ :-]{{1,2}}(?=[a-f]?\d)[\da-f.-]{{2,24}}\b", SURE, keywords=_STANDARDS
    ),
    PatternRecognizer(
        "isbn", r"(?i)\bisbn[ :-]{1,2}(?P<value>[\dx-]{10,17})\b", SURE, check=stdnum_check("isbn"), keywords="isbn"
    ),
    PatternRecognizer(
        "hash", r"(?i)\b(?:commit|sha(?:-?256)?)[ :-]{1,2}(?=[a-f]{0,6}\d)[\da-f]{2,64}\b", SURE, keywords="commit sha"
    ),
    PatternRecognizer("hex code", r"\b0[xX][\dA-Fa-f]{1,16}\b", SURE, substrings=("0x",)),
    PatternRecognizer(
        "source file",
        rf"(?<![\w.@-])(?!(?:[A-Za-z_-]{{0,40}}+\d){{5}})[\w-]{{1,40}}+\.{any_of(_SOURCE_FILES)}\b(?![./@]\w)",
        SURE,
        substrings=tuple(f".{ending}" for ending in _SOURCE_FILES.split()),
    ),
    PatternRecognizer(
        "call",
        r"\b(?:(?:logging|logger|log|console|self|os|sys)"
        r"(?:\.[a-z_]\w{0,30}+){1,3}\b(?<!\.com)(?<!\.org)(?<!\.net)(?!@)"
        r"|[a-z_]\w{0,30}+(?:\.\w{1,30}+){1,3}(?=\())",
        SURE,
        substrings=("logging.", "logger.", "log.", "console.", "self.", "os.", "sys.", "()"),
    ),
    PatternRecognizer(
        "annotation",
        rf"(?<![\w@])@(?:{any_of(_ANNOTATIONS)}\b(?![.-]\w)|pytest(?:\.\w{{1,30}}+){{1,2}}"
        r"|[a-z_]{2,30}+(?:\.[a-z_]{2,30}+){1,2}(?=\([\"')])"
        r"|[A-Za-z_][\w.]{1,60}+(?=(?:\([^\n]{0,120}\))?\r?\n[ \t]{0,16}(?:async def|def|class) \w{1,60}+[(:]))",
        SURE,
        substrings=("@",),
        margin=200,
    ),
    PatternRecognizer(
        "thread",
        r"(?i)\b(?:pool-\d{1,4}-thread|https?-nio-\d{2,5}-exec|thread|worker)-\d{1,3}\b(?!-)",
        SURE,
        substrings=("thread-", "exec-", "worker-"),
    ),
    PatternRecognizer(
        "citation",
        rf"\b\d{{1,3}} (?:U\.? ?S\.? ?C|C\.? ?F\.? ?R)\.?(?:A\.)? (?:§§? ?|[Pp]art )?{_PROVISION}",
        SURE,
        substrings=("u.s.c", "u. s. c", " usc ", "c.f.r", " cfr "),
        margin=32,
    ),
    PatternRecognizer(
        "citation",
        rf"(?:\b(?i:{any_of(_ACTS)}) )?(?:\((?:E[UCG]|EEC|UE|CE)\) (?:N[or]\.? )?\d{{1,4}}/\d{{1,4}}(?![/\d])"
        r"|\b\d{2,4}/\d{1,4}/(?:E[UCG]|EEC|EWG|UE|CEE?)\b)",
        SURE,
        substrings=("(eu)", "(ec)", "(eg)", "(eec)", "(ue)", "(ce)", "/e", "/ue", "/ce"),
        margin=16,
    ),
    PatternRecognizer(
        "record code",
        r"\"(?:resourceType|use|status|system|code)\": ?\"(?:[A-Za-z-]{1,32}|\d{1,5}-\d|[A-Z]?\d{2,9}(?:\.\d{1,4})?)\"",
        SURE,
        keywords="resourcetype coding",
    ),
)

# The labels whose own form a harmless one shares, and accounts for when nothing else speaks for the value.
SHARED_FORMS = {
    "calculation": frozenset(("date",)),
    "version": frozenset(("ip_address", "date")),
    "software": frozenset(("ip_address",)),
    "package": frozenset(("email", "api_key")),
    "duration": frozenset(("time",)),
    "isbn": frozenset(("phone_number",)),
    "hash": frozenset(("api_key",)),
    "annotation": frozenset(("username",)),
    "thread": frozenset(("api_key",)),
    "call": frozenset(("url",)),
    "citation": frozenset(("date",)),
}


_FORMS = RecognizerGroup(HARMLESS_FORMS)
# A name may stand in any form, and a code may be a diagnosis or a next of kin.
_NEVER_HARMLESS = frozenset(("person", "health", "relationship"))
# From a cue to the first number of its clause: "phone for the driver: 06.39.98.56.78".
_TO_THE_NUMBER = re.compile(r"(?:[ _-][^\W\d_]{1,12}+\.?){0,5}+[ :=#\"']{1,4}(?=\d)")


def drop_harmless(view: NormalizedView, spans: Sequence[Span], recognized: Iterable[Span] = ()) -> list[Span]:
    """Without the spans that lie wholly in a harmless form. `recognized` holds the recognizers' matches."""
    if all(root(span.label) in _NEVER_HARMLESS for span in spans):
        return list(spans)
    candidates = SpanIndex(spans)
    forms = [form for form in _FORMS.find(view) if candidates.touching(form)]
    if not forms:
        return list(spans)
    evidence = SpanIndex([*_cued_numbers(view), *_unexplained(recognized, forms)])
    harmless = SpanIndex(form for form in forms if not evidence.touching(form))
    return [span for span in spans if root(span.label) in _NEVER_HARMLESS or not harmless.holds(span)]


def _unexplained(recognized: Iterable[Span], forms: Sequence[Span]) -> list[Span]:
    """The matches that count as evidence. All do but a bare form that a harmless one shares: `version 10.2.3.4`."""
    matches = [span for span in recognized if span.score >= LIKELY]
    explained = {
        label: SpanIndex(form for form in forms if label in SHARED_FORMS.get(form.label, ()))
        for label in {span.label for span in matches}
    }
    return [span for span in matches if span.score >= CERTAIN or not explained[span.label].holds(span)]


def _cued_numbers(view: NormalizedView) -> list[Span]:
    """The numbers that a cue precedes by a few words, and that have the format which it announces."""
    return [
        Span(gap.end(), value_end, phrase.cue.label)
        for _, end, phrases in find_phrases(view)
        if (gap := _TO_THE_NUMBER.match(view.text, end))
        for phrase in phrases
        if phrase.position == "anywhere"
        and (value_end := phrase.cue.value_format.find_end(view.text, gap.end(), gap.end() + 64, field=False))
    ]
