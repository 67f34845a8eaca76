import pytest

from leakgauge.app.components import embedded_judge, embedded_judge_model
from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.labels import LABELS, Scope, root
from leakgauge.core.records import Span
from leakgauge.errors import ModelUnavailableError
from leakgauge.steps.filter import measure_coverage
from leakgauge.steps.judge.embedded.casing import Recaser

# The bundled model is the one real classifier that needs no download.
MODEL = "default"


def judge_of(model=MODEL, *, audit=False, scope=None):
    settings = AnonymizerConfig(embedded_judge_model=model, entity_labels=scope and scope.labels)
    return embedded_judge(settings, auditing=audit)


def listed(text, **options):
    return {one.value: one.label for one in judge_of(**options).judge.find([text])[0]}


def test_the_judge_never_picks_the_detectors_model():
    assert embedded_judge_model(AnonymizerConfig()).startswith("dslim/distilbert-NER@")
    for detector in ("dslim/distilbert-NER", "dslim/distilbert-ner@main"):
        assert embedded_judge_model(AnonymizerConfig(detector=detector)).startswith("dslim/bert-base-NER@")


def test_a_missing_model_is_an_error_and_never_an_empty_list(tmp_path):
    local = judge_of(str(tmp_path))
    assert local.unavailable
    with pytest.raises(ModelUnavailableError):
        local.judge.find(["Nora Vance"])


@pytest.mark.parametrize(
    ("text", "value", "family"),
    [
        ("Write to nora%40example.org today", "nora%40example.org", "email"),
        ("Ring 0113 496 0724 first", "0113 496 0724", "phone_number"),
        ("It happened on 5 March 2021.", "5 March 2021", "date"),
        ("He served two years and six months.", "two years and six months", "date"),
        ("She got 150,000 Turkish liras (TRY).", "150,000 Turkish liras (TRY)", "amount"),
        ("He was held in Wronki Prison.", "Wronki Prison", "organization"),
        ("She works as a ballet dancer in town.", "ballet dancer", "demographic"),
        ("He suffered from renal failure in prison.", "renal failure", "demographic"),
        ("They found heroin on him.", "heroin", "other"),
        ("There were seventy-one hearings.", "seventy-one hearings", "amount"),
        ("Reset the password for mcantu today.", "mcantu", "username"),
        ("She came in last Friday.", "last Friday", "date"),
        ("He faces life imprisonment.", "life imprisonment", "other"),
        ("She wrote “the lamps were never lit again” on it.", "the lamps were never lit again", "other"),
        ("The file is QZ-88213-K.", "QZ-88213-K", "identifier"),
    ],
)
def test_values_are_listed_in_the_originals_spelling(text, value, family):
    assert root(listed(text)[value]) == family


def test_a_code_of_a_known_kind_is_not_put_in_every_identifiers_scope():
    assert listed("It reads 4111111111111111.") == {"4111111111111111": "credit_card"}


def test_harmless_text_has_no_candidates():
    assert listed("Upgrade to version 10.0.19045.3803; the backup takes 45 minutes.") == {}


def test_candidates_show_what_a_detector_left():
    text = "Please ask Nora Vance, or write to nv@example.com."
    [candidates] = judge_of().judge.find([text])
    assert all(one.label in LABELS and one.reasoning for one in candidates)
    assert [leak.value for leak in measure_coverage(text, [Span(11, 21, "person")], candidates).leaks] == [
        "nv@example.com"
    ]


@pytest.mark.parametrize("audit", [False, True])
def test_names_are_listed_in_parts_when_the_scope_names_a_part(audit):
    found = listed("Please ask Nora Vance today.", scope=Scope(("first_name",)), audit=audit)
    assert found["Nora"] == "first_name"
    assert "Nora Vance" not in found


def test_an_audit_does_not_list_a_body_that_serves_a_whole_country():
    assert listed("He wrote to the Ministry of Finance and the Supreme Court.", audit=True) == {}


def test_our_detector_joins_an_audit():
    assert listed("The CVV is 381.", audit=True)["381"] == "pin"
    assert judge_of(audit=True).identity != judge_of().identity


@pytest.mark.parametrize(
    ("text", "recased"),
    [
        ("ask pellworth in paris", "Ask Pellworth in Paris"),
        ("ASK PELLWORTH IN PARIS", "Ask Pellworth in Paris"),
        ("Ask PELLWORTH in NATO, in dyspnea", "Ask Pellworth in NATO, in dyspnea"),
        ("ask pellworth@example.com", "Ask pellworth@example.com"),
        ("in straße İİİİİ", "In Straße İİİİİ"),
    ],
)
def test_letter_case_is_restored_without_moving_an_offset(text, recased):
    vocabulary = {word: rank for rank, word in enumerate(["in", "In", "Paris", "ask", "Ask"])}
    assert Recaser(vocabulary.get)(text) == recased


@pytest.mark.live
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_the_default_model_reads_any_letter_case(case):
    [found] = judge_of(None).judge.find([case("The parcel was sent to Dorian Pellworth in Lisbon.")])
    assert {(one.value, one.label) for one in found} == {
        (case("Dorian Pellworth"), "person"),
        (case("Lisbon"), "location"),
    }
