"""Fine-tune a detector on gold spans, and export its best epoch in int8."""

from pathlib import Path

from prefect import flow

from leakgauge.tasks.artifacts import publish_table
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.train import export_detector, fit_detector
from leakgauge.train.results import Trained
from leakgauge.train.settings import read_recipe, require_training_extra
from leakgauge.train.state import check_output, locked


@flow(name="train", persist_result=False)
@guarded
def train(
    out: str,
    gold: list[str] | None = None,
    recipe: str | None = None,
    base: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    restart: bool = False,
) -> Trained:
    """Fine-tune a detector on gold spans. A run that was stopped is resumed.

    Args:
        out: The folder for the detector.
        gold: Files or folders of gold spans, in any gold format.
        recipe: A YAML file of training settings. The other parameters override it.
        base: The model to start from: "default", a folder or a Hugging Face id.
        epochs: How many times to read the data.
        seed: The seed of every random choice.
        threads: The most CPU threads that compute at once.
        restart: Discard the state of a stopped run in `out`, and start afresh.
    """
    require_training_extra()
    settings = read_recipe(recipe, gold or (), base=base, epochs=epochs, seed=seed, threads=threads)
    check_output(Path(out), settings)
    with locked(Path(out)):
        fitted = fit_detector(settings, Path(out), restart)
        trained = export_detector(settings, fitted, Path(out))
    publish_table("train-summary", trained.rows(), "Strict F1 on the held-out records")
    trained.check(settings.export_tolerance, at_least_one_span="export_tolerance" not in settings.model_fields_set)
    return trained
