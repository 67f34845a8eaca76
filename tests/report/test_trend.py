from base64 import b64decode
from xml.etree import ElementTree

import pytest

from leakgauge.measure.history import save_run
from leakgauge.report.trend import recent_runs, trend_chart, trend_image
from support.reports import clean, estimate_of, finished_run, leaky, unjudged, with_estimate

pytestmark = pytest.mark.usefixtures("own_home")


def drawn(*runs):
    return ElementTree.fromstring(trend_chart([run.metrics for run in runs]))


def coverage(chart, shape):
    return chart.findall(f"{{*}}g[@id='verified_coverage']/{{*}}{shape}")


def test_a_run_follows_the_earlier_ones_of_its_series_once():
    earlier, other, this, later = (finished_run([clean()], series=name) for name in ("a", "b", "a", "a"))
    for run in (earlier, other, this, later):
        save_run(run.metrics, run.counts)
    assert [metrics.run.id for metrics in recent_runs(this.metrics)] == [earlier.id, this.id]


def test_a_lower_figure_is_drawn_lower():
    high, low = coverage(drawn(finished_run([clean()]), finished_run([clean(), leaky(1)])), "circle")
    assert float(high.get("cy")) < float(low.get("cy"))


def test_the_estimate_is_drawn_for_the_runs_that_have_one():
    chart = drawn(*(with_estimate(finished_run([clean()]), one) for one in (None, estimate_of(), estimate_of(0.98))))
    assert [len(chart.findall(f"{{*}}g[@id='estimate']/{{*}}{shape}")) for shape in ("circle", "line")] == [2, 1]


def test_a_null_figure_is_a_gap():
    chart = drawn(*(finished_run([one]) for one in (clean(), unjudged(), clean(), clean())))
    assert (len(coverage(chart, "circle")), len(coverage(chart, "line"))) == (3, 1)
    assert "unjudged" in "".join(chart.itertext())


@pytest.mark.parametrize("change", ["judge", "scope"])
def test_a_run_with_another_judge_or_scope_is_marked_and_not_joined(change):
    chart = drawn(finished_run([clean()], **{change: "other"}), finished_run([clean()]), finished_run([clean()]))
    assert len(chart.findall("{*}rect[@class='foreign']")) == 1
    assert len(coverage(chart, "line")) == 1


def test_the_image_of_a_first_run_without_figures_stands_alone():
    kind, content = trend_image(finished_run([unjudged()], {"min_coverage": 0.5}).metrics).split(",")
    assert kind == "data:image/svg+xml;base64"
    assert "a gate failed" in "".join(ElementTree.fromstring(b64decode(content)).itertext())
