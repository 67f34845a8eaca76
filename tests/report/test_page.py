import re
from dataclasses import replace

import pytest

from leakgauge.model.outcomes import InvalidDetection
from leakgauge.report.page import write_ranking, write_report
from leakgauge.text.wording import share
from support.reports import (
    NORA,
    clean,
    estimate_of,
    failed,
    finished_run,
    leaky,
    ranked,
    repaired,
    unjudged,
    with_estimate,
    write_reports,
)
from support.runs import changed, corpus, run_of
from support.scoring import outcome

pytestmark = pytest.mark.usefixtures("own_home")


@pytest.fixture
def report(tmp_path):
    def text(metrics):
        write_report(tmp_path, metrics)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return text


def test_figures_stand_with_their_intervals(report):
    metrics = finished_run(corpus(20, recall=0.7) + corpus(40, recall=0.7, gold=False)[20:]).metrics
    page, corrected = report(metrics), metrics.judge_quality.corrected
    for value, (low, high) in [
        (metrics.verified_coverage, metrics.coverage.intervals.verified_coverage),
        (metrics.scores.micro.f1, metrics.scores.intervals.f1),
        (corrected.coverage, corrected.interval),
    ]:
        assert f'<b>{value:.3f}</b> <span class="muted">95%: {low:.3f} to {high:.3f}' in page


def rows_under(page, heading):
    section = page.partition(f"<h2>{heading}</h2>")[2].partition("</section>")[0]
    rows = re.findall(r"<(?:tr|li)>(.*?)</(?:tr|li)>", section.rpartition("</thead>")[2], re.DOTALL)
    return [re.sub(r"<[^>]*>", " ", row).split() for row in rows]


def test_the_judges_labels_and_the_detectors_never_share_a_row(report):
    page = report(finished_run([outcome("Nora wrote", None, [("Nora", "first_name")], NORA), leaky(1, 2)]).metrics)
    assert rows_under(page, "Leaks by label") == [["person", "direct", "2", "1"]]
    assert rows_under(page, "What was detected") == [["first", "name", "1"]]


def test_a_repaired_value_counts_as_hidden_by_label(report):
    page = report(finished_run([clean(), repaired(leaky(1, 2))]).metrics)
    assert rows_under(page, "Leaks by label") == [["person", "direct", "0", "3", "2"]]
    assert "Verified coverage before repair" in page


def test_the_estimate_comes_before_any_other_figure(report):
    page = report(with_estimate(run_of([clean()]), estimate_of()).metrics)
    assert page.index("About 97% of the identifiers are hidden") < page.index("<b>0.970</b>") < page.index("Verified")
    assert "<code>leakgauge review RUN</code>" in page


def test_one_leak_in_many_does_not_round_to_perfect():
    assert [share(value) for value in (0.99996, 1.0, 0.5, None)] == ["0.999", "1.000", "0.500", "n/a"]


@pytest.mark.parametrize("only", [failed(), unjudged()])
def test_a_run_without_a_judgement_claims_nothing(report, only):
    page = report(finished_run([only]).metrics)
    assert "read none of 1 record" in page
    assert only.failures[0].reason in page
    assert "no leak" not in page


def test_gold_without_a_judgement_says_nothing_of_the_judge(report):
    page = report(finished_run([outcome("Nora wrote", NORA, NORA)]).metrics)
    assert "No judged record has gold spans" in page


def test_the_report_holds_nothing_from_the_records(tmp_path):
    page = (write_reports(tmp_path, [clean(), leaky(1), failed(2)]) / "report.html").read_text(encoding="utf-8")
    assert not [word for word in ("Nora", "Namea", "id-1", "<script") if word in page]


def test_names_from_the_settings_stay_text(report):
    page = report(finished_run([clean()], series="<img src=x>\x1b\udc80", setup={"labels": ["<i>"]}).metrics)
    assert r"&lt;img src=x&gt;\x1b\udc80" in page
    assert "<i>" not in page


def test_the_label_mapping_shows_what_was_translated(report):
    page = report(finished_run([outcome("Nora wrote", [("Nora", "PER")], NORA, NORA)]).metrics)
    assert ">PER</td>" in page


@pytest.mark.parametrize(
    ("setup", "limit"),
    [
        ({"judges": ["LLM big"]}, "An LLM judge"),
        ({"matching": "value"}, "Matching is by value"),
        ({"repair": True}, "Repair masked"),
        ({"strategy": "annotate"}, "keeps the values"),
        ({"strategy": "rewrite"}, "A paraphrase"),
        ({"labels": ["person"]}, "Only these types count: person"),
    ],
)
def test_a_limit_is_stated_where_it_applies(report, setup, limit):
    assert limit in report(finished_run([clean()], setup=setup).metrics)
    assert limit not in report(finished_run([clean()]).metrics)


def test_a_judged_sample_is_stated(report):
    assert "1 record lay outside it" in report(finished_run([clean(), outcome("Hello", key=1)]).metrics)


def test_other_judgements_retries_and_usage_are_shown(report):
    rated = replace(
        clean(), ratings={"privacy": 4}, objections=(InvalidDetection(clean().entities[0], "wrong_label", ""),)
    )
    usage = {"model": "big", "requests": 1200, "cached": 0, "failures": {}, "cost": None}
    work = {
        "llm": {"rewriter": usage | {"prompt_tokens": None, "completion_tokens": None}},
        "retries": [{"step": "extract", "reason": "HTTP 429", "count": 2}],
    }
    page = report(changed(finished_run([rated]).metrics, **work))
    assert all(text in page for text in ("Wrong label: 1", "privacy 4.0", "1,200", "HTTP 429"))


def test_the_ranking_links_to_each_report_best_first(tmp_path):
    outputs = {"lazy": finished_run([leaky()]).metrics, "good": finished_run([clean()]).metrics}
    write_ranking(tmp_path, ranked(outputs))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index('href="./good/report.html"') < page.index('href="./lazy/report.html"')
