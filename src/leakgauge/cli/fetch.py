"""`leakgauge fetch`."""

import typer

from leakgauge.cli import options as o
from leakgauge.config.run import load_settings


@o.with_setting_flags
def fetch(config: o.Config = None, **given: object) -> None:
    """Download the models that a run needs, so that it works with the network off."""
    from leakgauge.app.components import embedded_judge_model, names_detector_plugin
    from leakgauge.runtime.classifier import load_classifier

    settings = load_settings(config, given)
    detectors = [] if settings.detector == "rules" or names_detector_plugin(settings) else [settings.detector]
    for name in dict.fromkeys([*detectors, *([] if settings.judge_plugin else [embedded_judge_model(settings)])]):
        load_classifier(name)
        typer.echo(f"{name} is ready.")
