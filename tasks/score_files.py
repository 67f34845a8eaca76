"""Score one file against another."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from leakgauge.formats.settings import InputSettings
from leakgauge.measure.scores import files
from leakgauge.model.metrics.scores import FileScores
from leakgauge.tasks.guard import guarded


# Hashing both files for a cache key would cost much of what scoring them does.
@task(name="score files", cache_policy=NO_CACHE, persist_result=False)
@guarded
def score_files(
    gold: str,
    predicted: str,
    out: str | None,
    lenient: bool,
    label_aliases: dict[str, str] | None,
    entity_labels: list[str] | None,
    input_settings: InputSettings | None,
) -> FileScores:
    scores = files.score_files(
        gold,
        predicted,
        out=out,
        lenient=lenient,
        label_aliases=label_aliases,
        entity_labels=entity_labels,
        input_settings=input_settings,
    )
    return FileScores.model_validate(scores)
