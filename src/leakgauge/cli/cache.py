"""`leakgauge fetch` and `leakgauge cache clear`, which look after what this machine keeps between runs."""

import typer

from leakgauge.cli import shared
from leakgauge.settings import load_settings

app = typer.Typer(no_args_is_help=True, help="Manage the cache, which holds personal data.")


@app.command()
@shared.with_setting_flags
def clear(config: shared.Config = None, **given: object) -> None:
    """Delete every cached batch and LLM reply. The history and the key stay."""
    from leakgauge.storage.cache import Cache
    from leakgauge.storage.scratch import remove_abandoned_scratch

    remove_abandoned_scratch()
    cache = Cache.at(load_settings(config, given).cache_dir)
    typer.echo(f"Deleted {cache.clear():,} files from {cache.folder}.")


@shared.with_setting_flags
def fetch(config: shared.Config = None, **given: object) -> None:
    """Download the models that a run needs, so that it works with the network off."""
    from leakgauge.detect.classifier import load_classifier
    from leakgauge.pipeline.components import embedded_judge_model, names_detector_plugin

    settings = load_settings(config, given)
    detectors = [] if settings.detector == "rules" or names_detector_plugin(settings) else [settings.detector]
    for name in dict.fromkeys([*detectors, *([] if settings.judge_plugin else [embedded_judge_model(settings)])]):
        load_classifier(name)
        typer.echo(f"{name} is ready.")
