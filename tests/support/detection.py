"""Texts whose personal data is marked as «value», or as «label:value»."""

import re

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings


def detect(text, **settings):
    return DetectionPipeline(DetectorSettings(**{"detector": "rules"} | settings)).detect([text])[0]


def unmarked(marked):
    return re.sub(r"«(?:[a-z_]+:(?!//))?|»", "", marked)


def mark(text, spans, labelled=True):
    for span in reversed(spans):
        label = f"{span.label}:" if labelled else ""
        text = f"{text[: span.start]}«{label}{text[span.start : span.end]}»{text[span.end :]}"
    return text


def remarked(marked, labelled=True, **settings):
    """The text as the detector would mark it."""
    text = unmarked(marked)
    return mark(text, detect(text, **settings), labelled)
