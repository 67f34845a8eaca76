"""The time at which a program wrote a line of its log. It tells nothing of a person, unlike a date in the message."""

import re
from collections.abc import Iterator

from leakgauge.text.view import Stretch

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
_FORMS = (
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
    if _ANY_TIME.search(text):
        yield from (match.span("time") for form in _FORMS for match in form.finditer(text))
