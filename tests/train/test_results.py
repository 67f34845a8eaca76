import pytest

from leakgauge.errors import GateError
from leakgauge.train.results import Epoch, Trained, best_of


def test_the_best_epoch_is_the_latest_with_the_highest_f1():
    epochs = tuple(Epoch(number, {"f1": f1}) for number, f1 in enumerate([0.5, 0.8, 0.8, 0.7], 1))
    assert best_of(epochs).number == 3


def test_an_undefined_figure_is_null_in_the_report():
    metrics = {"f1": 0.0, "recall": 0.0, "support": 2, "first_name_recall": 0.0, "first_name_support": 2}
    assert Epoch(1, metrics).rows() == [
        {"label": "first_name", "precision": None, "recall": 0.0, "f1": None, "support": 2},
        {"label": "micro avg", "precision": None, "recall": 0.0, "f1": 0.0, "support": 2},
    ]


@pytest.mark.parametrize(("f1", "export_f1", "message"), [(0.9, 0.89, "further apart"), (0, 0, "found none")])
def test_an_export_that_drifts_or_finds_nothing_fails_the_run(f1, export_f1, message):
    Trained(1, 0.9, 0.896).check(0.005)
    with pytest.raises(GateError, match=message):
        Trained(1, f1, export_f1).check(0.005)


def test_by_default_one_tipped_span_of_a_few_is_no_drift():
    Trained(1, 1, 16 / 17, held_out_spans=17).check(0.005, at_least_one_span=True)
    for spans, by_default in ((1700, True), (17, False)):
        with pytest.raises(GateError, match="further apart"):
            Trained(1, 1, 16 / 17, held_out_spans=spans).check(0.005, at_least_one_span=by_default)
