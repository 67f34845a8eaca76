"""Train a detector, and export its best epoch in int8."""

from pathlib import Path

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE

from leakgauge.report.tables import as_text
from leakgauge.tasks.artifacts import publish_table
from leakgauge.tasks.guard import guarded
from leakgauge.train.results import Epoch, Fitted, Trained
from leakgauge.train.settings import TrainSettings


@task(name="fit detector", cache_policy=NO_CACHE, persist_result=False)
@guarded
def fit_detector(settings: TrainSettings, out: Path, restart: bool = False) -> Fitted:
    from leakgauge.train.data import TrainingData

    data = TrainingData(settings)  # bad gold is reported before the slow import of torch

    from leakgauge.train.fit import fit

    return fit(data, out, _publish, restart=restart)


def _publish(epoch: Epoch) -> None:
    headline = f"Epoch {epoch.number}: strict F1 {epoch.f1:.4f} on the held-out records"
    get_run_logger().info("%s\n%s", headline, as_text(epoch.rows()))
    publish_table("train-epoch", epoch.rows(), headline)


@task(name="export detector", cache_policy=NO_CACHE, persist_result=False)
@guarded
def export_detector(settings: TrainSettings, fitted: Fitted, out: Path) -> Trained:
    from leakgauge.train.data import TrainingData
    from leakgauge.train.export import export

    return export(TrainingData(settings), fitted, out)
