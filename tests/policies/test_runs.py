import re

import pytest

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, Candidate, SettingsError, Span
from leakgauge.measure.metrics import parse_metrics
from leakgauge.pipeline.preflight import list_warnings
from leakgauge.report.safe_harbor import safe_harbor_rows
from support.jobs import metrics_of, records_of, write_records
from support.llm_server import completion, judge, knowing

NOTE = (
    "A 93-year-old from Boston, MA 02115, born 1931, had asthma on 12 April 2023. Her son, aged 61, left Ohio in 2019."
)
VALUES = {
    "93": "age",
    "Boston": "city",
    "MA": "state",
    "02115": "postcode",
    "1931": "date",
    "asthma": "health",
    "12 April 2023": "date",
    "61": "age",
    "Ohio": "location",
    "2019": "date",
}
SAFE = (
    "A 90+-year-old from [REDACTED_CITY], MA 021**, born [REDACTED_DATE], had asthma on 2023. "
    "Her son, aged 61, left Ohio in 2019."
)
GOLD = [
    {"start": NOTE.index(value), "end": NOTE.index(value) + len(value), "label": label}
    for value, label in VALUES.items()
]


class Knowing:
    """A plug-in that detects and judges the same values under any policy."""

    version = "1"

    def detect(self, texts):
        return [[Span(**span) for span in GOLD] for _ in texts]

    def find(self, texts):
        return [[Candidate(*one) for one in VALUES.items()] for _ in texts]


def hipaa(**settings):
    return AnonymizerConfig(policy="hipaa", **settings)


def output(config, **plugins):
    return Anonymizer(config, **plugins).run([NOTE]).outcomes[0].anonymized_text


def leaked(result):
    return [leak.value for leak in result.outcomes[0].coverage.leaks]


def test_hipaa_generalizes_and_its_judge_and_gold_agree_on_what_stays(tmp_path):
    anonymizer = Anonymizer(hipaa(), detector=Knowing(), judge=Knowing())
    result = anonymizer.evaluate(anonymizer.run(write_records(tmp_path / "in.jsonl", [{"text": NOTE, "spans": GOLD}])))
    assert result.outcomes[0].anonymized_text == SAFE
    assert (result.metrics["verified_coverage"], result.metrics["coverage"]["counts"]["covered"]) == (1, 5)
    assert (result.metrics["scores"]["hidden"], result.metrics["scores"]["gold_spans"]) == (1, 5)


def test_what_the_detector_misses_is_a_leak_that_repair_generalizes():
    anonymizer = Anonymizer(hipaa(detector="rules", thresholds={"date": 1}, repair=True), judge=Knowing())
    result = anonymizer.run([NOTE])
    assert leaked(result) == ["Boston", "1931", "12 April 2023"]
    assert result.outcomes[0].anonymized_text == SAFE


def test_deny_and_patterns_hide_what_hipaa_keeps():
    config = hipaa(detector="rules", deny={"date": ["2019"]}, patterns={"health": "asthma"})
    assert not re.search("2019|asthma", output(config))


def test_the_users_strategy_wins_and_generalize_stays_within_safe_harbor():
    config = hipaa(strategy="placeholder", label_strategies={"date": "generalize"})
    assert "[POSTCODE_1], born [REDACTED_DATE], had asthma on 2023" in output(config, detector=Knowing())


@pytest.mark.parametrize(
    ("strategy", "warned"),
    [
        *((name, True) for name in ("hash", "encrypt", "substitute", "annotate", {"kind": "mask", "keep_last": 4})),
        *((name, False) for name in ("redact", "placeholder", "mask", "generalize")),
    ],
)
def test_a_strategy_that_safe_harbor_does_not_allow_is_warned_of(strategy, warned):
    for settings in ({"strategy": strategy}, {"label_strategies": {"date": strategy}}):
        assert ("does not allow" in str(list_warnings(hipaa(**settings), judging=False))) == warned
        assert "Safe Harbor" not in str(list_warnings(AnonymizerConfig(**settings)))


@pytest.mark.parametrize(
    "settings",
    [
        {"strategy": "placeholder"},
        {"label_strategies": {"person": "placeholder"}},
        {"columns": {"name": {"label": "person", "strategy": "placeholder"}}},
    ],
)
def test_placeholders_are_objected_to_once_a_subject_makes_them_keyed(settings):
    assert list_warnings(hipaa(**settings), judging=False) == []
    (objection,) = list_warnings(hipaa(**settings, subject_column="patient"), judging=False)
    assert "derived from the value, which Safe Harbor does not allow" in objection


def test_an_age_band_in_a_rewrite_is_not_the_age(llm):
    llm.respond = lambda request: (
        completion({"rewritten_text": request.data})
        if request.asks_for("rewritten_text")
        else knowing({"90": "age"})(request)
    )
    config = hipaa(detector="rules", strategy={"kind": "rewrite", "replace": "generalize"}, **llm.settings())
    assert Anonymizer(config).run(["She is aged 90."]).outcomes[0].shareable_text == "She is aged 90+."


def test_the_bundled_models_know_every_label_of_every_policy():
    assert list_warnings(AnonymizerConfig(policy="strict")) == list_warnings(hipaa()) == []


def test_strict_names_what_another_detector_or_judge_does_not_know(tmp_path):
    settings = {"detector": "rules", "patterns": {"health": "asthma"}, "embedded_judge_model": str(tmp_path)}
    by_detector, by_judge = list_warnings(AnonymizerConfig(policy="strict", **settings))
    assert "cannot find relationship, finance, sexual_orientation, belief, appearance, offence, event" in by_detector
    assert "cannot see health, relationship" in by_judge


def test_hipaa_names_what_a_detector_lacks():
    assert list_warnings(hipaa(), judging=False) == []
    assert "cannot find person, city, organization, which" in list_warnings(hipaa(detector="rules"), judging=False)[0]


def test_a_strict_label_that_the_detector_lacks_is_a_leak_and_no_error(llm, caplog):
    llm.respond = knowing({"asthma": "medical condition", "Boston": "city"})
    assert leaked(judge(llm, [NOTE], policy="strict", labels=["health"])) == ["asthma"]
    assert "cannot find health, which" in caplog.text
    with pytest.raises(SettingsError, match="cannot find the label 'health'"):
        judge(llm, [NOTE], labels=["health"])


@pytest.mark.parametrize(
    ("policy", "expected"), [("standard", "[REDACTED_OTHER]"), ("strict", "[REDACTED_HEALTH]"), ("hipaa", "asthma")]
)
def test_an_llm_detects_and_judges_under_the_policy(llm, policy, expected):
    llm.respond = knowing({"asthma": "health"})
    settings = llm.settings("entity_detector") | {"policy": policy}
    result = judge(llm, ["I have asthma"], **settings)
    assert (result.outcomes[0].anonymized_text, leaked(result)) == (f"I have {expected}", [])
    assert {"sexual_orientation" in request.instructions for request in llm.requests} == {policy == "strict"}
    assert "cannot" not in str(list_warnings(AnonymizerConfig(**settings)))


def test_a_saved_result_is_judged_under_its_own_policy(tmp_path):
    Anonymizer(hipaa(), detector=Knowing()).run([NOTE]).save(tmp_path / "result.json")
    result = Anonymizer(judge=Knowing()).evaluate(AnonymizerResult.load(tmp_path / "result.json"))
    assert (result.policy, leaked(result)) == ("hipaa", [])


def test_an_audit_under_hipaa_accepts_a_year_and_an_area_and_compares_with_no_other_policy(run_job, llm, out):
    llm.respond = knowing(VALUES)
    outputs = [SAFE, SAFE.replace("2023", "April 2023").replace("021**", "0211*")]
    records = [{"id": number, "text": NOTE, "spans": GOLD, "safe": text} for number, text in enumerate(outputs)]
    run_job(records, "--anonymized-column", "safe", verb="audit")
    standard = metrics_of(out)
    run_job(records, "--anonymized-column", "safe", "--policy", "hipaa", verb="audit")
    metrics = parse_metrics(metrics_of(out))

    leaks = [[leak["value"] for leak in line["leaked_entities"]] for line in records_of(out)]
    assert leaks == [[], ["02115", "12 April 2023"]]
    assert metrics.scores.hidden == 0.8
    assert (standard["setup"]["policy"], metrics.setup.policy) == ("standard", "hipaa")
    assert "scopes" in metrics.hashes.why_incomparable(parse_metrics(standard).hashes)
    assert {row.letter: row.leaked for row in safe_harbor_rows(metrics) if row.leaked != 0} == {
        "B": 1,
        "C": 1,
        "P": None,
        "Q": None,
    }
    assert "Cannot occur in text" in (out / "report.html").read_text()
