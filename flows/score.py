"""Score a file of predictions against a file of gold, and publish the figures as artifacts."""

from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger

from leakgauge.flows import parameters as p
from leakgauge.flows.attempts import with_attempt_setup
from leakgauge.flows.pipeline import subfolder
from leakgauge.measure.figures.scores import FileScores, score_rows_by_importance
from leakgauge.report import tables
from leakgauge.sample import resolve_input
from leakgauge.tasks.artifacts import escape, markdown_table, publish_markdown, publish_table
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.score_files import score_files


@flow(name="score", persist_result=False)
@guarded
@with_attempt_setup
def score(
    gold: p.Gold,
    predicted: p.Predicted,
    out: p.ScoresOut = None,
    lenient: p.Lenient = False,
    label_aliases: p.LabelAliases = None,
    entity_labels: p.EntityLabels = None,
    input_settings: p.GoldSettings = None,
    folder_per_run: p.FolderPerRun = False,
) -> dict[str, Any]:
    """Score predicted spans against gold spans, whole entity by whole entity."""
    folder = str(Path(out, subfolder(folder_per_run=folder_per_run)).expanduser()) if out else None
    gold, predicted = str(resolve_input(gold)), str(resolve_input(predicted))
    scored = score_files(
        gold,
        predicted,
        out=folder,
        lenient=lenient,
        label_aliases=label_aliases,
        entity_labels=entity_labels,
        input_settings=input_settings,
    )
    scores = FileScores.model_validate(scored)
    location = f"The results are in {Path(folder).absolute()}" if folder else "No output folder is set."
    get_run_logger().info("%s", location)
    # The UI shows the newest first.
    publish_table("score-confusion", tables.confusion_rows(scores), "Gold labels against predicted labels")
    publish_table("score-labels", score_rows_by_importance(scores), "Entity-level scores by label")
    publish_markdown("score-summary", _summary(scores, location), "Headline figures with 95% intervals, and errors")
    return scores.to_dict()


def _summary(scores: FileScores, location: str) -> str:
    shown = [tables.headline_rows(scores), tables.error_rows(scores), tables.mapping_rows(scores)]
    cells = [[{name: tables.cell_text(value) for name, value in row.items()} for row in rows] for rows in shown if rows]
    title = f"## Scores of {scores.records} records, by the {scores.rule} rule"
    return "\n\n".join([title, *map(escape, [location, *scores.warnings]), *map(markdown_table, cells)])
