"""The model that training starts from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leakgauge.detect.classifier.checkpoint import READING_KEY, describe_classifier, unavailable_on_error
from leakgauge.detect.classifier.convert import is_convertible
from leakgauge.detect.classifier.sources import CONFIG, locate
from leakgauge.errors import SettingsError
from leakgauge.train.settings import TrainSettings


@dataclass(frozen=True)
class PretrainedModel:
    folder: Path
    config: Mapping[str, Any]
    tags: tuple[str, ...] = ()
    """Only one of our own exports has tags and labels that carry over."""
    labels: frozenset[str] = frozenset()


def find_base(settings: TrainSettings) -> PretrainedModel:
    with unavailable_on_error(settings.base):
        folder = locate(settings.base)
        config = json.loads((folder / CONFIG).read_bytes())
    if config.get("model_type") != "bert" or not is_convertible(config):
        raise SettingsError(f"The base {settings.base!r} is not a BERT model, as MiniLM and bert-base are.")
    limits = {"layers": "num_hidden_layers", "feed_forward": "intermediate_size", "window": "max_position_embeddings"}
    for setting, key in limits.items():
        if (getattr(settings, setting) or 0) > config[key]:
            raise SettingsError(f"`{setting}` can be at most {config[key]} with the base {settings.base!r}.")
    if READING_KEY not in config:
        return PretrainedModel(folder, config)
    checkpoint = describe_classifier(settings.base)
    return PretrainedModel(folder, config, checkpoint.tags.names, checkpoint.labels)
