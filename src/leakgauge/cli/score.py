"""The `score` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leakgauge.cli import shared
from leakgauge.errors import SettingsError
from leakgauge.formats.settings import GroupSettings, InputSettings
from leakgauge.model.policies import STANDARD
from leakgauge.settings import load_settings

if TYPE_CHECKING:
    from leakgauge.measure.figures.scores import FileScores


@shared.with_setting_flags
def score(
    gold: Annotated[Path, typer.Argument(help="The gold spans, in any gold format.")],
    predicted: Annotated[Path, typer.Argument(help="The predictions, in any gold format.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON, and nothing else.")] = False,
    lenient: Annotated[bool, typer.Option("--lenient", help="Read ill-formed tags as conlleval does.")] = False,
    out: Annotated[Path | None, typer.Option(help="A folder for the scores and for examples of each error.")] = None,
    mappings: Annotated[
        list[str] | None, typer.Option("--map", metavar="NAME=LABEL", help="Score NAME as LABEL. Repeatable.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="A settings file. Its label_aliases, labels and input settings are used.")
    ] = None,
    verbose: shared.Verbose = False,
    **reading: object,
) -> None:
    """Score predicted spans against gold spans, whole entity by whole entity."""
    from leakgauge.measure.figures.scores import FileScores
    from leakgauge.sample import resolve_input
    from leakgauge.text.wording import printable

    given = dict(map(_alias, mappings or ()))
    options = _configured(config, reading)
    # An alias on the command line comes first, so it wins over any spelling of it in the file.
    aliases = given | options.pop("label_aliases") | given
    gold, predicted = resolve_input(gold), resolve_input(predicted)
    scores = FileScores.model_validate(
        _run(gold, predicted, out, verbose, lenient=lenient, label_aliases=aliases, **options)
    )
    if as_json:
        typer.echo(json.dumps(scores.to_dict(), indent=2))
    else:
        _print_report(scores)
    for warning in scores.warnings:
        typer.echo(f"Warning: {printable(warning)}", err=True)
    if out:
        typer.echo(f"The scores are in {out / 'metrics.json'}, and each error in {out / 'private'}.", err=True)


def _alias(mapping: str) -> tuple[str, str]:
    name, _, label = (part.strip() for part in mapping.rpartition("="))
    if not name or not any(map(str.isalnum, label)):
        raise SettingsError("--map takes NAME=LABEL, such as --map NOMBRE=person.")
    return name, label


def _configured(config: Path | None, reading: dict[str, object]) -> dict[str, Any]:
    settings = load_settings(config, reading)
    if settings.policy != STANDARD.name:
        raise SettingsError(
            f"The settings name the policy {settings.policy}, which score cannot follow: "
            "use `leakgauge audit --spans`, or take `policy` out of the file."
        )
    about_the_output = {"keep", *GroupSettings.model_fields}
    return {
        "label_aliases": dict(settings.label_aliases),
        "entity_labels": list(settings.entity_labels or ()),
        "input_settings": InputSettings(
            **settings.model_dump(include=set(InputSettings.model_fields) - about_the_output)
        ),
    }


def _run(gold: Path, predicted: Path, out: Path | None, verbose: bool, **options: Any) -> dict[str, Any]:
    """Artifacts on a temporary server would help nobody, so only a configured one gets the flow."""
    from leakgauge.formats.files import find_files

    for path in (gold, predicted):
        find_files(path, None)  # a missing file is reported before the slow imports

    from leakgauge.flows.server import prefect_session, server_is_configured
    from leakgauge.measure.score_files import score_files

    if not server_is_configured():
        return score_files(gold, predicted, out=out, **options)

    from leakgauge.flows.score import score as score_flow

    with prefect_session(verbose):
        scores: dict[str, Any] = score_flow(
            str(gold.absolute()), str(predicted.absolute()), str(out.absolute()) if out else None, **options
        )
    return scores


def _print_report(scores: "FileScores") -> None:
    from leakgauge.measure.figures.scores import score_rows
    from leakgauge.report import tables
    from leakgauge.report.terminal import print_rows

    print_rows("Label mapping", tables.mapping_rows(scores))
    print_rows("Label confusion", [row for row in tables.confusion_rows(scores) if row["gold"] != row["predicted"]])
    print_rows("Errors", tables.error_rows(scores))
    print_rows(f"Entity-level scores ({scores.rule})", score_rows(scores))
    print_rows(f"Over {scores.records} records, with 95% intervals", tables.headline_rows(scores))
