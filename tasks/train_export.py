"""Export the best epoch in int8, and score the export."""

from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from leakgauge.tasks.guard import guarded
from leakgauge.train.results import Fitted, Trained
from leakgauge.train.settings import TrainSettings


@task(name="export detector", cache_policy=NO_CACHE, persist_result=False)
@guarded
def export_detector(settings: TrainSettings, fitted: Fitted, out: Path) -> Trained:
    from leakgauge.train.data import TrainingData
    from leakgauge.train.export import export

    return export(TrainingData(settings), fitted, out)
