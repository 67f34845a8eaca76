"""Takes the label `date_of_birth` from a date that a model gave it only for standing near one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from leakgauge.detect.cues.index import find_phrases
from leakgauge.detect.cues.kinds import CUES
from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.view import NormalizedView

_BIRTH, _EXPIRY = CUES["date_of_birth"], CUES["expiry"]
_REACH = 48
_RIGHT_BEFORE = re.compile(r"\W{0,4}(?:[^\W\d]{1,4}\W{1,4})?")
_SAME_LINE_OR_NEXT_FIELD = re.compile(r"[^\n]*(?:\n[^\n:]+:\s*)?")


def relabel_other_dates(view: NormalizedView, spans: Sequence[Span]) -> list[Span]:
    """An expiry date is no date of birth, and "born" announces one date, not the next one too. Both stay masked."""
    if all(span.label != "date_of_birth" for span in spans):
        return list(spans)
    cues = {end: one.cue for _, end, phrases in find_phrases(view) for one in phrases if one.cue in (_BIRTH, _EXPIRY)}
    relabelled = []
    birth: Span | None = None
    for span in sorted(spans, key=lambda one: one.start):
        if root(span.label) == "person":
            birth = None  # the next date may be this person's
        if span.label == "date_of_birth":
            since = max(span.start - _REACH, birth.end if birth else 0)
            nearest = next((end for end in range(span.start, since, -1) if end in cues), None)
            cue = nearest and cues[nearest]
            is_expiry = cue == _EXPIRY and _RIGHT_BEFORE.fullmatch(view.text, nearest or 0, span.start)
            is_announced = any(cues.get(end) == _BIRTH for end in range(since + 1, span.start + 1))
            if is_expiry or (birth and not is_announced and _follows(view, birth, span)):
                relabelled.append(replace(span, label="date"))
                continue
            birth = span if is_announced else None
        relabelled.append(span)
    return relabelled


def _follows(view: NormalizedView, birth: Span, date: Span) -> bool:
    """Not as the second of "born on 3 May and 4 May", nor in a table's next row."""
    between = view.lower[birth.end : date.start]
    is_listed = between.strip(" ,") in ALL_LANGUAGES.day_range_links
    return len(between) <= _REACH and not is_listed and _SAME_LINE_OR_NEXT_FIELD.fullmatch(between) is not None
