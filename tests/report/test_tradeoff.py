from xml.etree import ElementTree

import pytest

from leakgauge.measure.figures.masking import Masking
from leakgauge.measure.history import StoredRun, compare, save_run, trend
from leakgauge.model.outcomes import Damage
from leakgauge.model.spans import Span
from leakgauge.report.page import write_ranking
from leakgauge.report.tables import ranking_rows, summary_rows
from leakgauge.report.tradeoff import outputs_chart, series_chart
from support.jobs import metrics_of
from support.reports import NORA, estimate_of, leaky, ranked, with_estimate, write_reports
from support.reviews import FALSE_ALARM, TEXTS, exported, imported, marks, publish
from support.runs import changed, run_of, with_gates
from support.scoring import outcome

pytestmark = pytest.mark.usefixtures("own_home")


def weighed(needed, *, size=40, gold=None):
    records = (outcome("Nora wrote to us", gold, NORA, NORA, key=key) for key in range(size))
    return [one.with_result(Damage((Span(0, 4, "person", needed),), by_gold=bool(gold))) for one in records]


def output(hidden, needed, **options):
    outcomes = [leaky()] if needed is None else weighed(needed)
    return with_estimate(run_of(outcomes, **options), estimate_of(hidden, low=hidden * 0.9)).metrics


def order(**outputs):
    return [row.output for row in ranked(outputs).ranking]


def test_hiding_a_little_more_by_masking_much_more_wins_no_ranking():
    assert order(greedy=output(0.99, 0.5), careful=output(0.94, 1)) == ["careful", "greedy"]


def test_precision_does_not_make_up_for_many_leaks():
    assert order(leaky=output(0.7, 1), thorough=output(0.95, 0.75)) == ["thorough", "leaky"]
    assert order(idle=output(0, None), crude=output(0.9, 0.25)) == ["crude", "idle"]


def test_an_unknown_precision_is_no_advantage():
    assert order(unknown=output(0.9, None), known=output(0.92, 0.5)) == ["known", "unknown"]


def test_the_ranking_gives_the_precision_without_gold_and_draws_it_against_the_leaks(tmp_path):
    metrics = ranked({"<greedy>": output(0.99, 0.5), "careful": output(0.94, 1), "idle": output(0, None)})
    assert [row.precision for row in metrics.ranking] == [1, 0.5, None]
    assert {"precision", "linkage"} <= ranking_rows(metrics)[0].keys()
    chart = ElementTree.fromstring(outputs_chart(metrics))
    careful, greedy = ([float(one.get(axis).strip("%")) for axis in ("cx", "cy")] for one in chart.findall("circle"))
    assert careful[0] < greedy[0]
    assert careful[1] < greedy[1]
    assert len(chart.findall("line[@class='whisker']")) == 4
    assert "<greedy>: 1% (" in chart.findtext("desc")
    write_ranking(tmp_path, metrics)
    assert outputs_chart(metrics) in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_warning_that_is_not_about_every_output_names_its_own():
    outputs = {"a": changed(output(0.9, 1), warnings=["All.", "One."]), "b": changed(output(0.9, 1), warnings=["All."])}
    assert ranked(outputs).warnings == ["All.", "a: One."]


def test_a_series_is_drawn_only_with_the_runs_that_compare():
    foreign, earlier, latest = output(0.9, 1, judge="other"), output(0.9, 0.75), output(0.95, 0.5)
    assert len(ElementTree.fromstring(series_chart([foreign, earlier, latest])).findall("circle")) == 2
    assert not series_chart([foreign, latest])
    assert not series_chart([earlier, latest, output(0.9, None)])


def test_with_gold_the_precision_is_shown_once(tmp_path):
    outcomes = weighed(1, size=2, gold=NORA)
    page = (write_reports(tmp_path, outcomes) / "report.html").read_text(encoding="utf-8")
    assert page.count("<h3>Masking") == 1
    assert sum(row["figure"].startswith("Masking") for row in summary_rows(run_of(outcomes).metrics)) == 1


@pytest.mark.parametrize("data", ["d", "other"], ids=["paired", "unpaired"])
def test_a_real_fall_of_the_precision_fails_the_regression_gate(data):
    baseline = run_of(weighed(1))
    save_run(baseline.metrics, baseline.counts)
    assert [run.to_dict()["precision"] for run in trend(None)] == [1]
    (verdict,) = with_gates(run_of(weighed(0.5), data=data), baseline="last").metrics.gates.failed_verdicts
    assert "masking that was needed fell from 1" in verdict.detail
    by_chance = run_of([*weighed(0.5, size=2), *weighed(1)[2:]], data=data)
    assert with_gates(by_chance, baseline="last").metrics.gates.passed


def test_a_precision_from_gold_is_not_compared_with_an_estimated_one():
    comparison = compare(run_of(weighed(1, gold=NORA)), run_of(weighed(0.5)))
    assert "masking_precision" not in {change.figure for change in comparison.changes}


def test_an_undefined_precision_is_not_compared():
    runs = (run_of(weighed(needed)) for needed in (1, 0.5))
    before, after = (StoredRun(changed(run.metrics, masking=Masking()), run.counts) for run in runs)
    assert "masking_precision" not in {change.figure for change in compare(before, after).changes}


def with_harmless(line, found):
    """An empty list would say that the passage's masks were checked, and so make the sample the figure's basis."""
    return line | {"leaks": []} | ({"harmless": found} if found else {})


def test_a_harmless_mark_leaves_the_interval_on_code_as_wide_as_it_was(command, tmp_path):
    code = "send(to=[" + ", ".join(f"'user{number}@example.org'" for number in range(40)) + "]);"
    out = publish([code], tmp_path / "out")
    before = metrics_of(out)["masking"]
    lines = [with_harmless(line, marks(line, "user0@example.org")) for line in exported(command, out)]
    imported(command, out, lines)
    after = metrics_of(out)["masking"]
    assert after["precision"] < before["precision"]
    assert after["interval"][0] <= before["interval"][0]


@pytest.mark.parametrize(("everywhere", "left"), [(False, 2 / 3), (True, 1 / 3)])
def test_masks_that_a_reviewer_finds_harmless_count_as_needless_until_the_mark_is_taken_back(
    command, tmp_path, everywhere, left
):
    asked = {"patterns": {"email": r"\S+@example.org"}, "min_precision": 0.3}
    out = publish(TEXTS, tmp_path / "out", **asked)
    before, lines = metrics_of(out), exported(command, out)
    assert (before["masking"]["precision"], before["gates"]["passed"]) == (1, True)

    def decide(value):
        found = [marks(line, value, everywhere=everywhere) * ("invoice" in line["text"]) for line in lines]
        return imported(command, out, list(map(with_harmless, lines, found))).status

    assert decide(FALSE_ALARM) == 1
    assert metrics_of(out)["masking"]["precision"] == pytest.approx(left)
    assert f"{left:.0%} of that was needed" in (out / "report.html").read_text(encoding="utf-8")
    assert decide("no such value") == 0
    assert metrics_of(out)["masking"] == before["masking"]
