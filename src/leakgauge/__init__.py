"""Anonymize free text, and measure what still leaks."""

from importlib import import_module
from typing import TYPE_CHECKING

from leakgauge.core.telemetry import switch_off_telemetry

switch_off_telemetry()

if TYPE_CHECKING:
    from leakgauge.api.anonymizer import Anonymizer
    from leakgauge.api.restore import restore
    from leakgauge.api.result import AnonymizerResult
    from leakgauge.config.models import ModelSettings
    from leakgauge.config.run import AnonymizerConfig, EvaluateConfig
    from leakgauge.core.outcomes import Candidate
    from leakgauge.core.plugins import Detector, Judge
    from leakgauge.core.records import Span
    from leakgauge.errors import InputError, LeakgaugeError, SettingsError
    from leakgauge.score.files import score_files
    from leakgauge.score.trainer import make_compute_metrics

__all__ = [
    "Anonymizer",
    "AnonymizerConfig",
    "AnonymizerResult",
    "Candidate",
    "Detector",
    "EvaluateConfig",
    "InputError",
    "Judge",
    "LeakgaugeError",
    "ModelSettings",
    "SettingsError",
    "Span",
    "make_compute_metrics",
    "restore",
    "score_files",
]

_MODULES = {
    "api.anonymizer": ("Anonymizer",),
    "api.restore": ("restore",),
    "api.result": ("AnonymizerResult",),
    "config.models": ("ModelSettings",),
    "config.run": ("AnonymizerConfig", "EvaluateConfig"),
    "errors": ("InputError", "LeakgaugeError", "SettingsError"),
    "core.outcomes": ("Candidate",),
    "core.plugins": ("Detector", "Judge"),
    "core.records": ("Span",),
    "score.files": ("score_files",),
    "score.trainer": ("make_compute_metrics",),
}


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that the command starts without pandas."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
