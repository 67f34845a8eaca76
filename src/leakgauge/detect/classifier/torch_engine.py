"""Runs any other Hugging Face token classifier, with the `train` extra."""

import threading
from collections.abc import Sequence

import torch
from transformers import AutoModelForTokenClassification

from leakgauge.detect.classifier.checkpoint import Checkpoint, Floats
from leakgauge.detect.classifier.words import Window


class TorchEngine:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._model = AutoModelForTokenClassification.from_pretrained(
            checkpoint.folder, dtype=torch.float32, trust_remote_code=False
        ).eval()
        self._lock = threading.Lock()  # torch spreads one call over all the cores

    def __call__(self, windows: Sequence[Window]) -> list[Floats]:
        with self._lock, torch.inference_mode():
            return [self._model(torch.tensor([one.tokens])).logits[0, one.positions].numpy() for one in windows]
