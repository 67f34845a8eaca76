"""Anonymize free text, and measure what still leaks."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# Dependencies read their telemetry switches on import, so the package sets them first.
os.environ.update(
    DO_NOT_TRACK="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)

if TYPE_CHECKING:
    from leakgauge.api.anonymizer import Anonymizer
    from leakgauge.api.conversation import Conversation
    from leakgauge.api.restore import restore
    from leakgauge.api.result import AnonymizerResult
    from leakgauge.errors import InputError, LeakgaugeError, SettingsError
    from leakgauge.llm.settings import ModelSettings
    from leakgauge.measure.score_files import score_files
    from leakgauge.measure.settings import EvaluateConfig
    from leakgauge.model.outcomes import Candidate
    from leakgauge.model.spans import Span
    from leakgauge.plugins import Detector, Judge
    from leakgauge.settings import AnonymizerConfig
    from leakgauge.train.trainer import make_compute_metrics

__all__ = [
    "Anonymizer",
    "AnonymizerConfig",
    "AnonymizerResult",
    "Candidate",
    "Conversation",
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
    "api.conversation": ("Conversation",),
    "api.restore": ("restore",),
    "api.result": ("AnonymizerResult",),
    "llm.settings": ("ModelSettings",),
    "settings": ("AnonymizerConfig",),
    "measure.settings": ("EvaluateConfig",),
    "errors": ("InputError", "LeakgaugeError", "SettingsError"),
    "model.outcomes": ("Candidate",),
    "plugins": ("Detector", "Judge"),
    "model.spans": ("Span",),
    "measure.score_files": ("score_files",),
    "train.trainer": ("make_compute_metrics",),
}


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that the command starts without pandas."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
