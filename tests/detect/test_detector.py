import json
import runpy
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from support.detection import remarked

PIECES = [
    *" \n\t|,:=\"'-.@#1(\\\u0301\u200b\ud800İ王",
    "Nora",
    "Mr ",
    "name",
    "password",
    "id",
    "461-73-8052",
    "a@b.org",
]
TEXTS = st.lists(
    st.sampled_from([*PIECES, "%40", "\\n", "&amp;", "5 May", "http://", "<b>", "PID|1|^"]), max_size=25
).map("".join)


@pytest.fixture(scope="module")
def detector():
    return DetectionPipeline(DetectorSettings())


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


@pytest.mark.parametrize("settings", [{}, {"detector": "rules"}, {"labels": "first_name,ssn"}])
@given(text=TEXTS)
def test_spans_are_sorted_disjoint_and_in_scope(settings, text):
    settings = DetectorSettings(**settings)
    [spans] = DetectionPipeline(settings).detect([text])
    assert all(0 <= span.start < span.end <= len(text) and settings.scope.admits(span.label) for span in spans)
    assert all(one.end <= other.start for one, other in pairwise(spans))


@pytest.mark.parametrize(
    ("settings", "marked"),
    [
        ({}, "Please ask «person:Nora Vance» at «email:nv@example.com»."),
        ({"labels": "first_name"}, "Please ask «first_name:Nora» Vance at nv@example.com."),
        ({"allow": ["nora vance"]}, "Please ask Nora Vance at «email:nv@example.com»."),
        ({"thresholds": {"person": 1}}, "Please ask Nora Vance at «email:nv@example.com»."),
    ],
)
def test_the_model_and_the_rules_work_together(settings, marked):
    assert remarked(marked, detector="default", **settings) == marked


def test_a_result_depends_neither_on_batch_mates_nor_on_threads(detector):
    texts = ["Nora Vance rang from Leeds.", "", "vance is no name to the next record", "SSN 461-73-8052 " * 40]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: detector.detect([text])[0], texts)) == detector.detect(texts)


def test_the_model_adds_labels_and_a_revision(detector):
    rules = DetectionPipeline(DetectorSettings(detector="rules"))
    assert {*rules.labels, "organization"} <= set(detector.labels)
    assert detector.identity != rules.identity


def failed_cases(detector, path):
    cases = read(path)
    failed = []
    for case, spans in zip(cases, detector.detect([case["text"] for case in cases]), strict=True):
        text = case["text"]
        for span in reversed(spans):
            text = f"{text[: span.start]}[]{text[span.end :]}"
        if any(value in text for value in case["hide"]) or not all(value in text for value in case["keep"]):
            failed.append(case["id"])
    return failed


@pytest.mark.parametrize(
    ("name", "policy", "expected_to_fail"),
    [
        ("detection", "standard", set()),
        ("detection_more", "standard", {"hinglish-2", "shorthand-date", "german-nouns"}),
        (
            "ordinary_text",
            "standard",
            {
                "payslip-capitals-1",
                "surname-in-speech-2",
                "department-names-2",
                "sql-dump-2",
                "number-words-1",
                "other-script-1",
            },
        ),
        ("direct_policy", "direct", {"knowledge-4"}),
    ],
)
def test_only_the_named_cases_of_reported_faults_fail(shared, name, policy, expected_to_fail):
    failed = failed_cases(DetectionPipeline(DetectorSettings(policy=policy)), shared / "cases" / f"{name}.jsonl")
    assert set(failed) <= expected_to_fail


def figures_on(shared, name, only=None, policy="standard"):
    gold = read(shared / "corpora" / f"{name}.jsonl")
    found = DetectionPipeline(DetectorSettings(policy=policy)).detect([record["text"] for record in gold])
    predicted = [
        {"id": record["id"], "spans": [{"start": span.start, "end": span.end} for span in spans]}
        for record, spans in zip(gold, found, strict=True)
    ]
    yardstick = runpy.run_path(str(shared / "measure.py"))
    return yardstick["measure"](gold, predicted, only) | yardstick["measure_damage"](gold, predicted)


@pytest.mark.parametrize(
    ("name", "only", "hidden", "precision"),
    [
        ("tab_dev", None, 0.929, 0.9),
        ("asq_dev", None, 0.982, 0.975),
        ("meddocan_es_dev", None, 0.97, 0.95),
        ("grascco_de_dev", None, 0.94, 0.78),
        ("kiji_dev", None, 0.98, 0.97),
        ("wnut_dev", "person", 0.85, 0),
    ],
)
def test_quality_holds_its_floor(shared, name, only, hidden, precision):
    figures = figures_on(shared, name, only)
    assert figures["hidden"] >= hidden
    assert figures["precision"] >= precision


def test_ordinary_text_is_left_alone(shared):
    logs = figures_on(shared, "logs_dev")
    assert logs["hidden"] >= 0.96
    assert logs["masked"] <= 0.11
    assert figures_on(shared, "code_dev")["changed"] <= 0.02
    assert figures_on(shared, "sums_dev")["spared"] >= 0.97
    assert figures_on(shared, "sums_dev", policy="direct")["spared"] >= 0.99
