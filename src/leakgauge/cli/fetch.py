"""`leakgauge fetch`."""

import typer

from leakgauge.cli import options as o


def fetch(config: o.Config = None, detector: o.Detector = None) -> None:
    """Download the models that a run needs, so that it works with the network off."""
    given = o.given_settings(locals())
    from leakgauge.config.run import load_settings
    from leakgauge.runtime.classifier import load_classifier
    from leakgauge.steps.judge.step import embedded_judge

    settings = load_settings(config, given)
    for name in dict.fromkeys([settings.detector, *embedded_judge(settings, auditing=False).models]):
        if name != "rules":
            load_classifier(name)
            typer.echo(f"{name} is ready.")
