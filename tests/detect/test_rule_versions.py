"""Caches and baselines know the detector and the judge by their versions, so changed rules need a new one.

Only the rules are pinned: a model's int8 arithmetic differs between CPUs.
"""

import hashlib
import json
from dataclasses import astuple

from leakgauge import Span
from leakgauge.detect.detector import DetectionPipeline, Found
from leakgauge.detect.settings import DetectorSettings
from leakgauge.formats.labelled import read_gold
from leakgauge.measure.judge.embedded import EmbeddedJudge, list_candidates, match_patterns
from leakgauge.sample import SAMPLE
from leakgauge.text.view import NormalizedView

DETECTOR_DIGESTS = dict.fromkeys("123456789", "ba69298a0c390be7")
JUDGE_DIGESTS = {
    "c03df79a2eef7d4b8d75051bab2d1e44fdbeb9af8c20f16e672678537133ed4b": "61825f4a03004492",
    "2": "08f9f3b41e313700",
    "3": "08f9f3b41e313700",
    "4": "08f9f3b41e313700",
}

RECORDS = read_gold(SAMPLE)
TEXTS = [record.text for record in RECORDS]
VIEWS = [NormalizedView(text) for text in TEXTS]


def as_if_from_a_model(record, view):
    """Every other gold span, so that the rules have both spans to correct and values to find."""
    return [view.from_original(Span(span.start, span.end, span.label, 0.95)) for span in record.gold[::2]]


def detected():
    detector = DetectionPipeline(DetectorSettings(detector="rules"))
    corrected = [
        detector._correct_and_filter(view, as_if_from_a_model(record, view), 0.2, 0.2)
        for record, view in zip(RECORDS, VIEWS, strict=True)
    ]
    return [
        detector._final_spans(text, view, Found(spans, []), ())
        for text, view, spans in zip(TEXTS, VIEWS, corrected, strict=True)
    ]


def assert_pinned(owner, digests, found_by_text):
    digest = hashlib.sha256(json.dumps([list(map(astuple, one)) for one in found_by_text]).encode()).hexdigest()[:16]
    assert digests.get(owner.version) == digest, (
        f"The rules no longer find on the sample what is pinned for this version. Change {owner.__name__}.version, "
        f"and pin the new version to {digest}. Never give a pinned version another digest."
    )


def test_the_detectors_version_changes_with_its_rules():
    assert_pinned(DetectionPipeline, DETECTOR_DIGESTS, detected())


def test_the_judges_version_changes_with_its_rules():
    listed = [
        list_candidates(view.text, as_if_from_a_model(record, view), list(match_patterns(view, ())), [])
        for record, view in zip(RECORDS, VIEWS, strict=True)
    ]
    assert_pinned(EmbeddedJudge, JUDGE_DIGESTS, listed)
