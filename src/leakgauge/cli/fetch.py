"""`leakgauge fetch`."""

import typer

from leakgauge.cli import options as o
from leakgauge.settings import load_settings


@o.with_setting_flags
def fetch(config: o.Config = None, **given: object) -> None:
    """Download the models that a run needs, so that it works with the network off."""
    from leakgauge.detect.classifier import load_classifier
    from leakgauge.pipeline.components import embedded_judge_model, names_detector_plugin

    settings = load_settings(config, given)
    detectors = [] if settings.detector == "rules" or names_detector_plugin(settings) else [settings.detector]
    for name in dict.fromkeys([*detectors, *([] if settings.judge_plugin else [embedded_judge_model(settings)])]):
        load_classifier(name)
        typer.echo(f"{name} is ready.")
