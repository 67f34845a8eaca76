"""Caches and baselines know the detector and the judge by their versions, so changed rules need a new one.

Only the rules are pinned: a model's int8 arithmetic differs between CPUs.
"""

import hashlib
import json

from leakgauge.config.detection import DetectorSettings
from leakgauge.sample import SAMPLE
from leakgauge.steps.detect import DetectionPipeline
from leakgauge.steps.judge.embedded import EmbeddedJudge
from leakgauge.steps.judge.embedded.direct import DIRECT, FALLBACK, LOGIN
from leakgauge.steps.judge.embedded.indirect import INDIRECT, PROPER_PHRASE
from leakgauge.steps.judge.embedded.rule import apply_rules
from leakgauge.text.view import NormalizedView

DETECTOR_DIGESTS = {"1": "ff37375c197047d3"}
JUDGE_DIGESTS = {"c03df79a2eef7d4b8d75051bab2d1e44fdbeb9af8c20f16e672678537133ed4b": "786dddb856d6ba0c"}

TEXTS = [json.loads(line)["text"] for line in SAMPLE.read_text(encoding="utf-8").splitlines()]


def detected():
    return DetectionPipeline(DetectorSettings(detector="rules")).detect(TEXTS)


def assert_pinned(owner, digests, spans_by_text):
    found = [sorted((span.start, span.end, span.label, span.score) for span in spans) for spans in spans_by_text]
    digest = hashlib.sha256(json.dumps(found).encode()).hexdigest()[:16]
    assert digests.get(owner.version) == digest, (
        f"The rules no longer find on the sample what is pinned for this version. Change {owner.__name__}.version, "
        f"and pin the new version to {digest}. Never give a pinned version another digest."
    )


def test_the_detectors_version_changes_with_its_rules():
    assert_pinned(DetectionPipeline, DETECTOR_DIGESTS, detected())


def test_the_judges_version_changes_with_its_own_rules_and_the_detectors():
    rules = (*DIRECT, *INDIRECT, LOGIN, *FALLBACK, PROPER_PHRASE)
    listed = [[span for span, _ in apply_rules(NormalizedView(text), rules)] for text in TEXTS]
    assert_pinned(EmbeddedJudge, JUDGE_DIGESTS, [*listed, *detected()])
