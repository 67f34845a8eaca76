import copy
import re
from dataclasses import dataclass

import pytest

from leakgauge import Anonymizer, AnonymizerConfig, Candidate, Detector, InputError, Judge, SettingsError, Span

pytestmark = pytest.mark.usefixtures("own_home")


@dataclass
class EachText:
    """A detector and a judge, from a function of one text."""

    read: object
    version: str = "1"
    labels: tuple = ("ORDER_REF",)

    def detect(self, texts):
        return map(self.read, texts)

    find = detect


def capitalized(text):
    return [Span(*match.span(), "PER", 0.6) for match in re.finditer(r"[A-Z]\w+", text)]


def listing(*values):
    return EachText(lambda text: [Candidate(value, label) for value, label in values if value in text])


def evaluated(texts, detector=capitalized, judge=None, **settings):
    config = AnonymizerConfig(retry_delay=0, **settings)
    anonymizer = Anonymizer(config, detector=EachText(detector), judge=judge or listing())
    return anonymizer.evaluate(anonymizer.run(texts))


def test_plain_objects_satisfy_the_protocols():
    assert isinstance(listing(), Detector)
    assert isinstance(listing(), Judge)


@pytest.mark.parametrize(
    ("settings", "anonymized"),
    [
        ({}, "ask [REDACTED_PERSON] at nv@example.org"),
        ({"allow": ["nora"]}, "ask Nora at nv@example.org"),
        ({"thresholds": {"person": 0.7}}, "ask Nora at nv@example.org"),
        ({"labels": ["email", "order_ref"]}, "ask Nora at nv@example.org"),
        ({"patterns": {"email": r"\S+@\S+"}}, "ask [REDACTED_PERSON] at [REDACTED_EMAIL]"),
    ],
)
def test_a_detector_replaces_the_recognizers_and_follows_the_users_settings(settings, anonymized):
    assert evaluated(["ask Nora at nv@example.org"], **settings).outcomes[0].anonymized_text == anonymized


def test_a_judges_labels_are_read_in_any_spelling_and_kept_to_the_scope():
    judge = listing(("nv@example.org", "EMAIL_ADDRESS"), ("oslo", "GPE"))
    (outcome,) = evaluated(["nv@example.org in oslo"], judge=judge, labels=["email"]).outcomes
    assert [(leak.value, leak.label) for leak in outcome.coverage.leaks] == [("nv@example.org", "email")]


def raising(kind):
    def fault(text):
        raise kind(text)

    return fault


@pytest.mark.parametrize("role", ["detector", "judge"])
@pytest.mark.parametrize(
    "fault",
    [
        *map(raising, (ValueError, OSError, InputError, SystemExit)),
        lambda text: "",
        lambda text: {},
        lambda text: None,
        lambda text: [text],
        lambda text: [Span(0, len(text) + 1, "person")],
        lambda text: [Span(0, 1, "person", float("nan"))],
        lambda text: [Candidate(None, "person")],
        lambda text: [Candidate(text, "")],
    ],
)
def test_a_fault_fails_its_record_alone_and_quotes_nothing(role, fault):
    def read(text):
        return fault(text) if "Zyxw" in text else []

    result = evaluated(["one", "Zyxw", "three"], **{role: read if role == "detector" else EachText(read)})
    assert [outcome.coverage is not None for outcome in result.outcomes] == [True, False, True]
    assert (result.outcomes[1].anonymized_text is None) == (role == "detector")
    (failure,) = result.failed_records
    assert f"the {role} EachText" in failure.reason
    assert "Zyxw" not in failure.reason


def test_a_missing_result_is_never_given_to_another_record():
    class SkipsEmptyResults:
        version = "1"

        def detect(self, texts):
            return filter(None, map(capitalized, texts))

    result = Anonymizer(detector=SkipsEmptyResults()).run(["nothing", "Nora"])
    assert [outcome.anonymized_text for outcome in result.outcomes] == [None, "[REDACTED_PERSON]"]


def test_a_misspelt_label_is_refused_and_a_declared_one_is_not():
    with pytest.raises(SettingsError, match="did you mean 'customer_id'"):
        evaluated(["Nora"], labels=["custmer_id"])
    result = evaluated(["A7"], lambda text: [Span(0, 2, "ORDER_REF")], label_strategies={"order_ref": "mask"})
    assert result.outcomes[0].anonymized_text == "**"


def test_a_judges_unknown_label_is_never_dropped_as_out_of_scope():
    judge = listing(("nora", "HUMAN"), ("a7", "ORDER_REF"))
    unknown, declared = evaluated(["nora", "a7"], judge=judge, labels=["person"]).outcomes
    assert (unknown.coverage, declared.coverage.leaks) == (None, [])
    (aliased,) = evaluated(["nora"], judge=judge, labels=["person"], label_aliases={"HUMAN": "person"}).outcomes
    assert len(aliased.coverage.leaks) == 1


def test_one_object_in_both_roles_is_warned_of(caplog):
    both = listing()
    Anonymizer(detector=both, judge=both).run(["Nora"])
    assert "both detects and judges" in caplog.text


def test_a_plugin_that_is_down_is_asked_once_for_each_try():
    calls = []

    def read(text):
        calls.append(text)
        raise ConnectionError

    assert len(evaluated(["Nora"] * 20, detector=read, retries=2).failed_records) == 20
    assert len(calls) == 3


def test_an_anonymizer_with_a_plugin_can_be_copied():
    assert copy.deepcopy(Anonymizer(detector=EachText(capitalized))).detect("Nora") == [[Span(0, 4, "person", 0.6)]]


def test_a_timeout_is_retried():
    faults = [TimeoutError()]

    def read(text):
        if faults:
            raise faults.pop()
        return capitalized(text)

    assert evaluated(["Nora"], detector=read).outcomes[0].anonymized_text == "[REDACTED_PERSON]"


@pytest.mark.parametrize(
    "given", [EachText(capitalized, version=""), EachText(capitalized, version=1), EachText, "rules"]
)
def test_what_is_no_plugin_is_refused_at_once(given):
    with pytest.raises(SettingsError, match=r"version|method"):
        Anonymizer(detector=given)
