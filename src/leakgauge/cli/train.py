"""The `train` command."""

import logging
from pathlib import Path
from typing import Annotated

import typer


def train(
    out: Annotated[Path, typer.Option(help="The folder for the detector.")],
    gold: Annotated[
        list[Path] | None, typer.Argument(help="Files of text with the identifiers marked, in any gold format.")
    ] = None,
    recipe: Annotated[
        Path | None, typer.Option("--recipe", "--config", help="A YAML file of training settings.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(help="The model to start from: default, a folder or a Hugging Face id.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="How many times to read the data.")] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of every random choice.")] = None,
    threads: Annotated[int | None, typer.Option(help="The most CPU threads that compute at once.")] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard the state of a stopped run, and start afresh.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show Prefect's logs.")] = False,
) -> None:
    """Fine-tune a detector on gold spans. The same command resumes a run that was stopped."""
    from leakgauge.train.settings import read_recipe, require_training_extra
    from leakgauge.train.state import check_output

    files = [str(path.absolute()) for path in gold or ()]
    recipe_file = str(recipe.absolute()) if recipe else None
    # The flow checks these too, but only after the wait for Prefect.
    require_training_extra()
    check_output(out, read_recipe(recipe_file, files, base=base, epochs=epochs, seed=seed, threads=threads))

    from leakgauge.flows.server import prefect_session
    from leakgauge.flows.train import train as train_flow

    logger = logging.getLogger("leakgauge.train")
    logger.setLevel(logging.INFO)
    if not verbose:
        logger.addHandler(logging.StreamHandler())
    with prefect_session(verbose):
        trained = train_flow(str(out.absolute()), files, recipe_file, base, epochs, seed, threads, restart)
    typer.echo(f"Kept epoch {trained.best_epoch}: strict F1 {trained.f1:.4f}, and {trained.export_f1:.4f} in int8.")
    typer.echo(f"Use it with: --detector {out}")
