import pytest

from leakgauge.detect.classifier import describe_classifier
from leakgauge.errors import ModelUnavailableError
from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.measure.judge.embedded import match_patterns
from leakgauge.model.labels import LABELS, root
from leakgauge.model.spans import Span
from leakgauge.pipeline.components import embedded_judge, embedded_judge_model
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.view import NormalizedView


def judge_of(*, audit=False, **settings):
    return embedded_judge(AnonymizerConfig(**settings), auditing=audit)


def listed(text, **options):
    return {one.value: one.label for one in judge_of(**options).judge.find([text])[0]}


def test_the_judge_has_other_weights_and_more_layers_than_the_detector():
    judge, detector = map(describe_classifier, (embedded_judge_model(AnonymizerConfig()), "default"))
    assert judge.revision != detector.revision
    assert judge.config["num_hidden_layers"] > detector.config["num_hidden_layers"]


def test_a_missing_model_is_an_error_and_never_an_empty_list(tmp_path):
    local = judge_of(embedded_judge_model=str(tmp_path))
    assert local.unavailable
    with pytest.raises(ModelUnavailableError):
        local.judge.find(["Nora Vance"])


@pytest.mark.parametrize(
    ("text", "value", "family"),
    [
        ("Write to nora%40example.org today", "nora%40example.org", "email"),
        ("Ring 0113 496 0724 first", "0113 496 0724", "phone_number"),
        ("It happened on 5 March 2021.", "5 March 2021", "date"),
        ("Her customer number is QZ-88213-K.", "QZ-88213-K", "identifier"),
        ("Gestern hat Henrike Vosskamp den Vertrag gekündigt.", "Henrike Vosskamp", "person"),
        ("Вчера Ольга Смирнова подписала договор.", "Ольга Смирнова", "person"),
    ],
)
def test_values_are_listed_in_the_originals_spelling(text, value, family):
    assert root(listed(text)[value]) == family


def test_the_judge_follows_the_policy():
    text = "I was diagnosed with epilepsy last spring."
    assert listed(text, policy="strict")["epilepsy"] == "health"
    assert "epilepsy" not in listed(text)
    [judgement] = judge_of().judge.extract([text])
    assert [one.span.label for one in judgement.suspicions if one.source == "policy"] == ["health"]


def test_no_rule_for_harmless_forms_overrules_the_judge():
    assert listed("Her phone number was updated to 06.39.98.56.78")["06.39.98.56.78"] == "phone_number"


def test_harmless_text_has_no_candidates():
    assert listed("Please restart the service; the backup runs in the background.") == {}


def test_patterns_stand_in_only_for_labels_that_the_classifier_lacks():
    view = NormalizedView("Mail nv@example.com about 5529104.")
    assert [span.label for span in match_patterns(view, ["person"])] == ["email", "identifier"]
    assert [span.label for span in match_patterns(view, ["person", "identifier"])] == ["email"]


def test_candidates_show_what_a_detector_left():
    text = "Please ask Nora Vance, or write to nv@example.com."
    [candidates] = judge_of().judge.find([text])
    assert all(one.label in LABELS and one.reasoning for one in candidates)
    assert [leak.value for leak in measure_coverage(text, [Span(11, 21, "person")], candidates).leaks] == [
        "nv@example.com"
    ]


@pytest.mark.parametrize("audit", [False, True])
def test_names_are_listed_in_parts_when_the_scope_names_a_part(audit):
    found = listed("Please ask Nora Vance today.", entity_labels=["first_name"], audit=audit)
    assert found["Nora"] == "first_name"
    assert "Nora Vance" not in found


def test_our_detector_joins_an_audit():
    assert listed("The CVV is 381.", audit=True)["381"] == "pin"
    assert judge_of(audit=True).identity != judge_of().identity


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_the_default_model_reads_any_letter_case(case):
    found = listed(case("The parcel was sent to Dorian Pellworth in Lisbon."))
    assert {value: root(label) for value, label in found.items()} == {
        case("Dorian Pellworth"): "person",
        case("Lisbon"): "location",
    }


@pytest.mark.live
def test_any_classifier_can_judge():
    found = listed("Dorian Pellworth wrote from dp@example.com.", embedded_judge_model="dslim/distilbert-NER")
    assert found == {"Dorian Pellworth": "person", "dp@example.com": "email"}
