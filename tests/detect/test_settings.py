import pytest
from pydantic import ValidationError

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.detect import custom
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from leakgauge.detect.thresholds import faintest_name
from leakgauge.errors import ModelUnavailableError
from support.detection import remarked


@pytest.mark.parametrize(
    ("settings", "marked"),
    [
        ({"labels": "EMAIL_ADDRESS, ssn"}, "«email:a@example.com» «ssn:461-73-8052» 617-555-0126 4111111111111111"),
        ({"labels": ["identifier"]}, "«ssn:461-73-8052» «credit_card:4111111111111111» 617-555-0126"),
        ({"labels": ["passport_number"]}, "it is «identifier:X98195059», not 461-73-8052"),
        ({"labels": ["email"]}, "https://example.com/?to=1&x=«email:nora@example.com»"),
        ({"labels": ["courriel"], "label_aliases": {"courriel": "email"}}, "«email:a@example.com» 461-73-8052"),
        ({"labels": ["age", "date"]}, "a «age:55»-year-old, seen in «date:2021»"),
        ({"thresholds": {"age": 0.3}}, "a «age:55»-year-old, seen in 2021"),
        (
            {"thresholds": {"identifier": 0.8}},
            "461-73-8052 and then a long way on, on the next page, SSN «ssn:461-73-8053»",
        ),
        ({"allow": ["Help@Example.com"]}, "help@example.com, «email:nora.help@example.com.au»"),
        ({"allow": ["example.com"]}, "example.com, «email:nora@example.com»"),
        ({"allow": ["open at 10:30"]}, "We open at 10:30."),
        ({"deny": ["Blue Heron"]}, "«other:BLUE\nheron», not blue herons"),
        ({"deny": {"ORG": "Café Noir"}}, "at «organization:cafe\u0301 noir»."),
        ({"deny": ["Heron"], "allow": ["Heron"], "labels": ["email"]}, "«other:Heron»"),
        ({"patterns": {"Ticket": r"T-\d+"}}, "«ticket:T-5529104» and «ticket:T–1»"),
        ({"patterns": {"room": [r"room (?P<value>\d+)", "x*"]}, "labels": ["room"]}, "room «room:12», floor 3"),
        ({"patterns": {"raw": r"k%3D\d+"}}, "a%20b «raw:k%3D12» c"),
    ],
)
def test_settings_decide_what_is_masked(settings, marked):
    assert remarked(marked, **settings) == marked


@pytest.mark.parametrize(
    "settings",
    [
        {"labels": ""},
        {"deny": ["planted", " "]},
        {"patterns": {"ticket": "planted("}},
        {"thresholds": {"email": 0}},
        {"thresholds": {"emial": 0.5}},
        {"denylist": ["planted"]},
    ],
)
def test_bad_settings_are_refused_without_quoting_values(settings):
    with pytest.raises(ValidationError) as raised:
        DetectorSettings(**settings)
    assert "planted" not in str(raised.value)


def test_lists_stay_out_of_the_repr():
    assert "planted" not in repr(DetectorSettings(allow=["planted"], deny=["planted"], patterns={"a": "planted"}))


def test_rules_do_not_claim_to_find_names():
    settings = DetectorSettings(detector="rules", labels="email,person,city,ticket,project", patterns={"ticket": "T-1"})
    assert settings.scope.out_of_reach(DetectionPipeline(settings).labels) == ["person", "city", "project"]


def test_a_missing_model_fails_on_use_and_never_reads_as_nothing_found(tmp_path):
    detector = DetectionPipeline(DetectorSettings(detector=str(tmp_path)))
    with pytest.raises(ModelUnavailableError):
        detector.detect(["Nora Vance"])


def test_a_runaway_pattern_fails_its_record_alone(monkeypatch):
    monkeypatch.setattr(custom, "_SECONDS", 0.2)
    result = Anonymizer(AnonymizerConfig(detector="rules", patterns={"slow": "^(a|aa)+$"})).run(["a" * 60 + "!", "aa"])
    assert result.dataframe["anonymized_text"].tolist() == [None, "[REDACTED_SLOW]"]
    assert "takes too long" in result.failed_records[0].reason


@pytest.mark.parametrize(
    ("text", "detector", "is_lower"),
    [
        ("明日は会議です", "default", True),
        ("Zadzwoń jutro", "default", True),
        ("Grüße, José 🙂", "default", False),
        ("Zadzwoń jutro. " * 40, "default", False),
        ("Zadzwoń jutro", "my-model", False),
    ],
)
def test_a_fainter_name_counts_in_a_short_text_of_an_alphabet_that_the_model_hardly_knows(text, detector, is_lower):
    assert (faintest_name(text, 0.07, is_bundled=detector == "default") < 0.07) == is_lower
