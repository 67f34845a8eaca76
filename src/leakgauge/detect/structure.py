"""The syntax of machine text, which holds no personal data and must survive: tags, delimiters, line numbers, masks."""

import re
from collections.abc import Iterable, Iterator

from leakgauge.detect.corrections.boundaries import parts_outside
from leakgauge.model.labels import LABELS, resolve, root
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.patterns import any_of
from leakgauge.text.view import Stretch

_OFFSET = r"(?:\d\d?:)?\d\d:\d\d[.,]\d{3}"
_CUE_TIMES = re.compile(rf"(?<![\d:]){_OFFSET} ?--> ?{_OFFSET}(?!\d)|\AWEBVTT\b")
# Only known names, since <nora> opens a line of chat. What an attribute holds is no part of the structure.
_ELEMENTS = """a b blockquote body br button c center code div em font footer form h1 h2 h3 h4 h5 h6 head header hr html
    i img input label li meta ol option p pre section select small span strong sub sup table tbody td th thead title tr
    u ul v"""
_ELEMENT = rf"(?:{any_of(_ELEMENTS)}|[wa]:[a-z][A-Za-z]{{0,23}})"
_TAG = re.compile(rf"</?(?:v(?:\.[a-z]{{1,12}}){{1,4}}|{_ELEMENT}|{_OFFSET})(?P<inside> [^<>\n]{{0,500}}+)?/?>")
_ATTRIBUTE_SYNTAX = re.compile(r"""["']? [a-z:]{1,24}=["']|["'] ?/?\Z""")
# With the two codes that say what kind of phone a number belongs to.
_HL7_DELIMITERS = re.compile(r"[|^~]+(?:\\&\||(?:PRN|ORN|WPN|VHN|EMR|NET|BPN)\^(?:PH|FX|CP|BP|Internet)?(?![^|^~\s]))?")
_VOCABULARY = re.compile(
    r"(?:system[\"']: ?|system value=|xmlns(?::\w{1,12})?=)[\"']"
    r"(https?://(?:www\.|terminology\.)?(?:hl7\.org|loinc\.org|snomed\.info|unitsofmeasure\.org|w3\.org|nlm\.nih\.gov"
    r"|schemas\.openxmlformats\.org)(?:/[\w./-]{0,80})?)(?=[\"'])"
)
_LABELS = (*LABELS, *PERSONAL_FACTS)
# A longer number may be a part of the value: [CARD_4242].
_MASK = re.compile(
    r"[\[<{][\[<{*]{0,2}(?P<name>[A-Za-z]{2,24}+(?:[ _-][A-Za-z]{2,24}+(?!\d)){0,3}?)"
    r"(?P<number>[_-]\d{1,3}| \d)?\*{0,2}[\]>}]{1,2}"
    rf"|\[{any_of([label.upper() for label in _LABELS])}_(?=\d*[a-f])[\da-f]{{16}}\]|\[REDACTED_[A-Z_]{{2,40}}\]"
)
_REDACTED = re.compile(r"(?i)[ _-]?(?:redacted|removed|masked|hidden|anonymi[sz]ed|withheld)[ _-]?")


class Structure:
    def __init__(self, text: str) -> None:
        self._text = text
        log_times = [Span(*stretch, "") for stretch in find_log_times(text)]
        self._log_times = SpanIndex(log_times)
        self._index = SpanIndex([*log_times, *(Span(*stretch, "") for stretch in _find_structure(text))])

    def cut_out_of(self, spans: Iterable[Span]) -> list[Span]:
        """Each span, or what is left of it on either side of the structure that it overlaps."""
        if not self._index:
            return list(spans)
        kept: list[Span] = []
        for span in spans:
            if root(span.label) == "date" and self._log_times.touching(span):
                continue  # what lies outside is the end of the line before, or a process id
            overlapping = self._index.touching(span)
            kept += parts_outside(self._text, span, overlapping) if overlapping else (span,)
        return kept


def _find_structure(text: str) -> Iterator[Stretch]:
    yield from find_line_numbers(text)
    if "-->" in text:
        yield from map(re.Match.span, _CUE_TIMES.finditer(text))
    if "<" in text:
        yield from _tag_syntax(text)
    if "[" in text or "<" in text or "{" in text:
        yield from (mask.span() for mask in _MASK.finditer(text) if not mask["name"] or _is_a_mask(mask))
    if "://" in text:
        yield from (match.span(1) for match in _VOCABULARY.finditer(text))
    for start, end in find_segments(text):
        yield start, start + len("MSH")
        yield from map(re.Match.span, _HL7_DELIMITERS.finditer(text, start, end))


def _tag_syntax(text: str) -> Iterator[Stretch]:
    for tag in _TAG.finditer(text):
        if tag["inside"] is None:
            yield tag.span()
        else:
            yield tag.start(), tag.start("inside")
            yield from map(re.Match.span, _ATTRIBUTE_SYNTAX.finditer(text, *tag.span("inside")))
            yield tag.end("inside"), tag.end()


def _is_a_mask(mask: re.Match[str]) -> bool:
    kind = _REDACTED.sub("", mask["name"])
    if not kind:
        return True
    # Per, Mac, Li Pan and Al_Tin resolve to labels, but are also people.
    if kind[2:3] == " " or ((len(kind) <= 3 or kind[2] in "_-") and not kind.isupper() and kind.lower() not in _LABELS):
        return False
    label = kind.lower() if kind.lower() in _LABELS else resolve(kind)
    return label is not None and (not mask["number"] or _is_a_counter(mask["number"], kind, label))


def _is_a_counter(number: str, kind: str, label: str) -> bool:
    """Not the value itself, as in [CVV_123] and [AGE 9], nor the end of a login, as in <crypto_99>."""
    if label in ("age", "amount") or root(label) == "credential":
        return re.fullmatch(r"_[1-9]|_[12]\d", number) is not None
    return not kind.islower() or kind in _LABELS


_NUMBERED = "PID NK1 PV1 GT1 IN1 IN3 OBR OBX NTE DG1 AL1 PR1 FT1 SPM TXA AIP AIL AIS"
_OTHERS = "MSH EVN PD1 PV2 IN2 MRG ORC MSA SCH ROL RXA RXE RXO RXR"
_SEGMENT = re.compile(
    rf"(?<![\w|])(?:(?:{_NUMBERED.replace(' ', '|')})(?=\|\d{{0,4}}\|)|{_OTHERS.replace(' ', '|')})\|[^\r\n\"]*+"
    r'(?:"(?![,}\]])[^\r\n"]*+)*+'
)
_NEXT_ON_THE_LINE = re.compile(rf" (?=(?:{_NUMBERED.replace(' ', '|')})\|\d{{0,4}}\|)")


def find_segments(text: str) -> Iterator[tuple[int, int]]:
    """Of HL7 version 2. A table's row may begin with `PID|` too, but has neither components nor a header before it."""
    if "|" not in text:
        return
    has_header = "MSH|^" in text
    for line in _SEGMENT.finditer(text):
        if has_header or "^" in line[0] or "||" in line[0]:
            start = line.start()
            for space in _NEXT_ON_THE_LINE.finditer(text, *line.span()):
                yield start, space.start()
                start = space.end()
            yield start, line.end()


_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?(?: [AP]M)?(?:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|[A-Z]{1,2}[SDE]T)\b)?"
_DAY = (
    r"(?:\d{2,4}[-/.]\d\d[-/.]\d{2,4}|\d\d?/\d\d?/\d{4}|\d\d-\d\d|\d{8}"
    rf"|(?:[A-Z][a-z]{{2}},? )?(?:{_MONTH} [ \d]?\d(?:,? \d{{4}})?|\d\d?[-/ ]{_MONTH}[-/ ]\d{{4}}))"
)
_TIME = rf"(?P<time>(?:{_DAY}(?:[T:_-]|,? ))?{_CLOCK}(?: \d{{4}}(?=\]))?)"
# Not ALERT, CRITICAL or NOTICE, which a clinical note writes too.
_LEVELS = "TRACE|DEBUG|INFO|WARN|WARNING|ERROR|SEVERE|FATAL|LOG(?=:)"
_LEVEL = (
    rf"(?:\b(?:{_LEVELS})\b|(?i:\[(?:\w{{1,16}}:)?(?:{_LEVELS}|notice|crit|note) ?\]"
    rf"|\b(?:level|lvl|severity)\W{{1,4}}(?:{_LEVELS})\b))"
)
# Syslog's host and program, or Android's process, thread and level.
_SOURCE = r"[\w.-]{1,64}+ (?:[\w./()-]{1,64}+\[\d{1,7}\]|kernel|sudo|su|cron|sshd|systemd):|\d{1,7} +\d{1,7} [VDIWEF] "
# A thread, a process or a logger, and never the plain words of a sentence.
_FIELD = r"(?:\[[^\]\n]{0,80}+\]|(?![^\W\d_]++[ ,])[^\s\[]{1,80}+)[ \t|]{1,8}+"
_THEN_LOG = rf"(?=\]?[ \t|,]{{1,8}}+(?:{_SOURCE}|(?:{_FIELD}){{0,4}}?(?:[a-z]{{1,24}} (?:- )?)?\[?{_LEVEL}))"
# What stands before a key at the top level of a line of JSON or logfmt.
_PAIRS = r"""\{(?:[^{\n]{0,400}?, ?)??|(?:[\w.]{1,40}=(?:"[^"\n]{0,200}"|\S{0,200}+) ){1,20}?"""
_TIME_KEY = r'"?@?(?:timestamp|time|ts|asctime)"?(?:=|: ?)"?'
_LOG_FORMS = (
    re.compile(rf"(?m)^(?:<\d{{1,3}}>\d? ?)?\[?{_TIME}{_THEN_LOG}"),
    re.compile(rf"(?m)^\[?{_LEVEL}\]?[ \t:|-]{{0,8}}\[?{_TIME}"),
    re.compile(rf'\[{_TIME}\] "[A-Z]{{3,7}} '),  # a web server's
    re.compile(rf"(?m)^(?=[^\n]{{0,400}}?{_LEVEL})(?:{_PAIRS})?{_TIME_KEY}{_TIME}"),
    re.compile(
        rf"(?m)^(?P<time>\d\d[01]\d[0-3]\d [0-2]\d[0-5]\d[0-5]\d \d{{1,7}}) {_LEVEL}"
    ),  # Hadoop's, with a thread
)
_ANY_TIME = re.compile(r":\d\d:\d\d|\d{6} \d{6}")


def find_log_times(text: str) -> Iterator[Stretch]:
    """The time at which a program wrote a line tells nothing of a person, unlike a date in the message."""
    if _ANY_TIME.search(text):
        yield from (match.span("time") for form in _LOG_FORMS for match in form.finditer(text))


_NUMBERED_LINES = re.compile(r"(?m)(?:^ {0,8}[1-9]\d{0,3} {0,8}(?:[\r\n]++|\Z))++")
_DIGITS = re.compile(r"\d+")
_FEWEST_LINE_NUMBERS = 5


def find_line_numbers(text: str) -> Iterator[Stretch]:
    """Lines that hold only a number, and count up from 1. Ages and codes may count up too, but start elsewhere.

    Text may interrupt the count, though a lone number between two lines of text may be a form's value, and is none.
    """
    counts: list[list[Stretch]] = [[]]
    for block in _NUMBERED_LINES.finditer(text):
        numbers = list(_DIGITS.finditer(text, *block.span()))
        for number in numbers if len(numbers) > 1 else ():
            if number[0] == "1":
                counts.append([])
            if int(number[0]) == len(counts[-1]) + 1:
                counts[-1].append(number.span())
    return (place for count in counts if len(count) >= _FEWEST_LINE_NUMBERS for place in count)
