import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from leakgauge.errors import InputError
from leakgauge.train.trainer import make_compute_metrics

TAGS = ["O", "B-PHONE", "I-PHONE", "B-EMAIL"]
compute_metrics = make_compute_metrics(dict(enumerate(TAGS)))


def test_three_of_a_phone_numbers_four_tokens_score_nothing():
    assert compute_metrics(([[1, 2, 2, 0]], [[1, 2, 2, 2]]))["f1"] == 0


@pytest.mark.parametrize("shape", [lambda ids: ids, lambda ids: np.eye(4)[ids], lambda ids: (np.eye(4)[ids], ids)])
def test_logits_and_ids_score_alike_and_ignored_positions_are_skipped(shape):
    ids, labels = np.array([[3, 1, 0, 2, 0]]), np.array([[-100, 1, -100, 2, 3]])
    metrics = compute_metrics(SimpleNamespace(predictions=shape(ids), label_ids=labels))
    assert (metrics["f1"], metrics["PHONE_f1"], metrics["EMAIL_recall"]) == (pytest.approx(2 / 3), 1, 0)
    assert "EMAIL_precision" not in metrics
    assert all(type(value) in (int, float) for value in metrics.values())


def test_ill_formed_predictions_earn_nothing_and_are_counted():
    metrics = compute_metrics(([[2, 2]], [[1, 2]]))
    assert (metrics["f1"], metrics["ill_formed_tags"]) == (0, 2)


@pytest.mark.parametrize(
    ("tags", "ids"),
    [(["O", "I-PER"], [1, 1, 0, 1]), (["O", "PER"], [1, 1, 0, 1]), (["O", "B-PER", "E-PER", "S-PER"], [1, 2, 0, 3])],
)
def test_other_schemes_keep_their_full_support(tags, ids):
    metrics = make_compute_metrics({str(number): tag for number, tag in enumerate(tags)})(([ids], [ids]))
    assert (metrics["f1"], metrics["PER_support"]) == (1, 2)


def test_an_evaluation_without_entities_still_has_an_f1_to_rank_by():
    assert compute_metrics(([[0, 0]], [[0, 0]])) == {"f1": 0, "support": 0, "ill_formed_tags": 0}


@pytest.mark.parametrize("evaluation", [([[9]], [[0]]), ([[0, 0]], [[0]]), ([[0], [0]], [[0]])])
def test_predictions_that_do_not_fit_the_labels_are_an_error(evaluation):
    with pytest.raises(InputError):
        compute_metrics(evaluation)


def test_a_bare_script_sees_the_report_and_imports_neither_torch_nor_prefect():
    script = (
        "import sys; from leakgauge.train.trainer import make_compute_metrics;"
        "make_compute_metrics(['O', 'B-PER'])(([[1]], [[1]]));"
        "assert not {'torch', 'prefect'} & set(sys.modules)"
    )
    log = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    assert "F1 (strict): 1.0000" in log
    assert "PER" in log
