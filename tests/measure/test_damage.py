import json
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, Span
from leakgauge.detect.allow import AllowList
from leakgauge.detect.custom import CustomRules
from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.measure.damage import Wishes, weigh_masks
from leakgauge.model.outcomes import Damage, Judgement, Suspicion
from leakgauge.report.lines import describe_outcome
from leakgauge.report.needless import NeedlessValues
from leakgauge.report.verdict import assess
from leakgauge.settings import load_settings
from support.jobs import metrics_of, records_of
from support.reviews import publish
from support.runs import run_of, with_gates
from support.scoring import measured, outcome

SUMS = [
    f"Each box costs ${n}, so 3 boxes cost 3 * ${n} = ${3 * n}. With the fee it is ${3 * n} + $2 = ${3 * n + 2}."
    for n in range(4, 24)
]
LETTERS = [
    "Nora Vance wrote from nora.vance@example.org on 3 March 2021 about her flat in Leeds.",
    "Please ring Omar Haddad on 415-555-0171. He was born on 12 May 1984 and lives at 14 Elm Street, Denver.",
]


class EveryFunction:
    """Takes the names of functions for people."""

    version = "1"

    def detect(self, texts):
        return [[Span(4, text.index("("), "person")] for text in texts]


def masking_of(texts, plugin=None, **settings):
    anonymizer = Anonymizer(AnonymizerConfig(**settings), detector=plugin)
    return anonymizer.evaluate(anonymizer.run(texts)).metrics["masking"]


def weighed(needed, key=0, label="person"):
    one = outcome("Nora wrote", None, [("Nora", label)], [("Nora", "person")], key=key)
    return one.with_result(Damage((Span(0, 4, label, needed),)))


def test_masking_people_is_needed_and_masking_code_or_sums_is_not():
    code = [f"def {name}(items):\n    return [x * 2 for x in items if x > 0]" for name in ("double", "scale", "twice")]
    assert masking_of(LETTERS)["precision"] > 0.8
    assert masking_of(code, EveryFunction())["precision"] < 0.2
    assert masking_of(SUMS[:3])["by_label"]["amount"]["precision"] < 0.2


@pytest.mark.parametrize(
    "text",
    [
        '{"user": {"name": "Nora Vance", "email": "nora.vance@example.org"}, "items": [{"id": 1}, {"id": 2}]}',
        "send(to='nora.vance@example.org', name='Nora Vance', retries=[1, 2]); total = 3 * 4",
    ],
)
def test_a_full_name_and_an_address_are_needed_amid_syntax(text):
    assert masking_of([text])["precision"] > 0.7


def test_what_the_user_asked_for_is_needed():
    assert masking_of(["x = compute(y) * 2"], detector="rules", deny=["compute"])["precision"] == 1


def test_what_the_user_asked_for_is_needed_where_json_escapes_it():
    assert (
        masking_of([json.dumps({"step": "x = réduire(y) * 2"})], detector="rules", deny=["réduire"])["precision"] == 1
    )


@pytest.mark.parametrize("allowed", ["nora vance", {"pattern": r"Nora \w+"}])
def test_what_an_audited_tool_masks_against_the_allow_list_is_needless(tmp_path, allowed):
    rows = [{"text": LETTERS[0], "tool": LETTERS[0].replace("Nora Vance", "<PERSON>")}]
    assert metrics_of(publish(rows, tmp_path / "out", ["tool"], allow=[allowed]))["masking"]["precision"] == 0


def test_an_earlier_harmless_mark_makes_a_mask_needless():
    one = outcome(LETTERS[0], None, [("Nora Vance", "person")])
    one = one.with_result(Judgement((), (Suspicion(Span(0, 10, "person", 0.99), "judge"),)))
    marked = Corrections([Correction(value="Nora Vance", label="person", harmless=True, context=None)])
    wishes = Wishes(CustomRules(AnonymizerConfig()), AllowList(), marked)
    assert weigh_masks(one).masks[0].score > 0.5
    assert weigh_masks(one, wishes).masks[0].score == 0


@given(st.text("ab 1.", min_size=12, max_size=12), st.lists(st.integers(0, 12), min_size=6, max_size=6, unique=True))
def test_with_gold_it_is_the_share_of_masked_letters_inside_gold(text, edges):
    gold = [(*sorted(edges[:2]), "person")]
    first, second, third, fourth = sorted(edges[2:])
    one = outcome(text, gold, [(first, second, "person"), (third, fourth, "date")])
    figures, _ = measured([one.with_result(weigh_masks(one))])
    assert figures.masking.precision == figures.scores.precision
    assert figures.masking.basis == (None if figures.masking.precision is None else "gold")


def test_gold_replaces_the_guess_for_its_own_records_and_narrows_the_interval():
    guessed = [weighed(0.5, key) for key in range(200)]
    counted = [replace(one, damage=replace(weighed(1).damage, by_gold=True)) for one in guessed[:150]]
    before, after = (measured(outcomes)[0].masking for outcomes in (guessed, counted + guessed[150:]))
    assert (before.precision, before.basis, after.precision, after.basis) == (0.5, "model", 0.875, "gold")
    assert after.interval[1] - after.interval[0] < before.interval[1] - before.interval[0]


@pytest.mark.parametrize(
    ("one", "reason"),
    [
        (outcome("Nothing here", seen=[]), "nothing was masked"),
        (outcome("Nora wrote", None, [("Nora", "person")]), "no record with a mask was judged"),
        (outcome("Nora wrote", seen=[], rewritten=True, anonymized_text="Someone wrote"), "rewritten"),
    ],
)
def test_an_unknown_precision_is_null_with_its_reason_and_fails_its_gate(one, reason):
    metrics = with_gates(run_of([one]), min_precision=0.1).metrics
    assert (metrics.masking.precision, metrics.masking.interval) == (None, None)
    assert reason in metrics.masking.reason
    assert metrics.gates.failed


def test_the_gate_takes_the_low_end_of_the_interval():
    few, many = (run_of([weighed(0.75, key) for key in range(size)]) for size in (3, 300))
    assert with_gates(few, min_precision=0.5).metrics.gates.failed
    assert with_gates(many, min_precision=0.5).metrics.gates.passed


def test_the_verdict_names_the_label_that_does_most_damage_and_what_would_help():
    outcomes = [weighed(0, key, "amount") for key in range(60)] + [weighed(0.75, key) for key in range(60, 80)]
    damage = assess(run_of(outcomes).metrics).statements["Damage"]
    assert "About 19% of that was needed" in damage
    assert "the masks for amount. The policy `direct` would leave amount." in damage


def test_a_few_needless_masks_raise_no_warning():
    assert not measured([weighed(0.25)])[0].figure_warnings


def test_many_needless_masks_warn_though_the_interval_on_code_is_wide():
    outcomes = [weighed(0.25, key) for key in range(40)]
    (warning,) = measured([one.with_result(replace(one.damage, is_technical=True)) for one in outcomes])[
        0
    ].figure_warnings
    assert "About 75% of what was masked needed no masking (likely 2" in warning


@pytest.mark.parametrize(("needed", "allowed"), [(0.1, ("Nora",)), (0.4, ()), (0.9, ())])
def test_only_a_surely_needless_value_is_allowed_by_pasting_the_list(tmp_path, needed, allowed):
    values = NeedlessValues()
    values.add(describe_outcome(weighed(needed, label="location"), with_validity=False))
    values.write(tmp_path / "allow.yaml")
    assert load_settings(tmp_path / "allow.yaml").allow == allowed


def test_ruined_sums_warn_and_the_listed_values_can_be_pasted(tmp_path):
    out = publish(
        [*SUMS, "Ivo has 3 + 4 = 7 pens. Ivo sells 7 - 2 = 5.", *LETTERS], tmp_path / "out", detector="default"
    )
    assert any("needed no masking" in warning for warning in metrics_of(out)["warnings"])
    listed = out / "private" / "allow.yaml"
    allowed = yaml.safe_load(listed.read_text(encoding="utf-8"))["allow"]
    assert "$2" in allowed
    assert not any(name in value for value in allowed for name in ("Ivo", "Nora", "Omar"))
    again = publish(SUMS[:1], tmp_path / "again", detector="default", allow=load_settings(listed).allow)
    assert records_of(again)[0]["anonymized_text"] == SUMS[0]
    assert "$2" not in (out / "metrics.json").read_text() + (out / "report.html").read_text()


def test_a_saved_result_keeps_its_precision(tmp_path):
    anonymizer = Anonymizer(AnonymizerConfig(detector="rules"))
    result = anonymizer.evaluate(anonymizer.run(LETTERS))
    result.save(tmp_path / "result.json")
    assert result.metrics["masking"]["precision"]
    assert AnonymizerResult.load(tmp_path / "result.json").metrics["masking"] == result.metrics["masking"]
