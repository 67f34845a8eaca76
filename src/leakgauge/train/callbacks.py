"""What the Trainer is told between its steps: each epoch's rows and when to save."""

import logging
import math
import time
from typing import Any

import torch
from transformers import TrainerCallback

from leakgauge.detect.classifier.sources import TOKENIZER
from leakgauge.train.data import TrainingData
from leakgauge.train.results import Epoch
from leakgauge.train.rows import Row
from leakgauge.train.state import TrainingState

# `torch.load(weights_only=True)` refuses it, and resuming does not need it.
_UNSAFE_PICKLE = "training_args.bin"

logger = logging.getLogger(__name__)


class EpochDataset(torch.utils.data.Dataset[Row], TrainerCallback):
    """Writes new rows for each epoch. The Trainer needs one length, so later epochs are fitted to the first."""

    def __init__(self, data: TrainingData) -> None:
        self._data = data
        self.current = data.epoch(0)
        self._length = len(self.current)
        self.steps_per_epoch = math.ceil(self._length / data.settings.batch_size)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Row:
        return self.current[index % len(self.current)]

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if number := state.global_step // self.steps_per_epoch:
            self.current = self._data.epoch(number)
        self.allowed = torch.from_numpy(self._data.targets.allowed)


class SaveState(TrainerCallback):
    """Asks for a checkpoint every `save_minutes`, and commits those and the ones that end an epoch."""

    def __init__(self, data: TrainingData, saved: TrainingState, steps_per_epoch: int) -> None:
        self._data, self._saved, self._steps_per_epoch = data, saved, steps_per_epoch
        self._last_save = time.monotonic()
        self.ended_epoch: Epoch | None = None

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        # An epoch's last step is saved after its scoring, which a run resumed from before it would skip.
        ends_epoch = state.global_step % self._steps_per_epoch == 0 or state.global_step == state.max_steps
        if not ends_epoch and time.monotonic() - self._last_save >= 60 * self._data.settings.save_minutes:
            control.should_save = True

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._saved.progress.step = state.global_step
        checkpoint = self._saved.checkpoint
        (checkpoint / _UNSAFE_PICKLE).unlink(missing_ok=True)
        (checkpoint / TOKENIZER).write_bytes(self._data.tokenizer.to_str().encode())
        self._saved.commit(self.ended_epoch)
        self.ended_epoch, self._last_save = None, time.monotonic()
        logger.info("Saved step %d of %d", state.global_step, state.max_steps)


class LogLoss(TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if "loss" in kwargs["logs"]:
            logger.info("Step %d of %d: loss %.4f", state.global_step, state.max_steps, kwargs["logs"]["loss"])
