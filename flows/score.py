"""Score a file of predictions against a file of gold, and publish the figures as artifacts."""

from prefect import flow

from leakgauge.config.input import InputSettings
from leakgauge.score import tables
from leakgauge.score.figures import Json
from leakgauge.tasks.artifacts import escape, markdown_table, publish_markdown, publish_table
from leakgauge.tasks.guard import guarded
from leakgauge.tasks.score_files import score_files


@flow(name="score", persist_result=False)
@guarded
def score(
    gold: str,
    predicted: str,
    out: str | None = None,
    lenient: bool = False,
    label_aliases: dict[str, str] | None = None,
    entity_labels: list[str] | None = None,
    input_settings: InputSettings | None = None,
) -> Json:
    """Score predicted spans against gold spans, whole entity by whole entity.

    Args:
        gold: The file or folder of gold spans, in any gold format.
        predicted: The file or folder of predictions, in any gold format.
        out: A folder for metrics.json and private/errors.jsonl.
        lenient: Read ill-formed tags as conlleval does, instead of giving them no credit.
        label_aliases: Your own label names, each with the label that it stands for.
        entity_labels: Score only these labels.
        input_settings: How to read the gold, where the file leaves room for doubt.
    """
    scores = score_files(gold, predicted, out, lenient, label_aliases, entity_labels, input_settings)
    publish_markdown("score-summary", _summary(scores), "Headline figures with 95% intervals, and errors")
    publish_table("score-labels", tables.score_rows(scores), "Entity-level scores by label")
    publish_table("score-confusion", tables.confusion_rows(scores), "Gold labels against predicted labels")
    return scores


def _summary(scores: Json) -> str:
    shown = [tables.headline_rows(scores), tables.error_rows(scores), tables.mapping_rows(scores)]
    cells = [[{name: tables.cell_text(value) for name, value in row.items()} for row in rows] for rows in shown if rows]
    title = f"## Scores of {scores['records']} records, by the {scores['rule']} rule"
    return "\n\n".join([title, *map(escape, scores["warnings"]), *map(markdown_table, cells)])
