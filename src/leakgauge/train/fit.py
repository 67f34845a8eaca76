"""The training loop, and what the Trainer is told between its steps."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import EvalPrediction, PrinterCallback, Trainer, TrainerCallback, TrainingArguments, set_seed
from transformers.utils import logging as transformers_logging

from leakgauge.detect.classifier.sources import TOKENIZER
from leakgauge.train.data import TrainingData, fingerprint
from leakgauge.train.examples import IGNORED, Ids, PackedRow, Targets, to_arrays
from leakgauge.train.network import build_network
from leakgauge.train.results import Epoch, Fitted
from leakgauge.train.settings import TrainSettings
from leakgauge.train.state import TrainingState
from leakgauge.train.trainer import make_compute_metrics

_WARMUP = 0.04
_WEIGHT_DECAY = 0.01
_PROGRESS_EVERY = 100  # steps
# `torch.load(weights_only=True)` refuses it, and resuming does not need it.
_UNSAFE_PICKLE = "training_args.bin"

logger = logging.getLogger(__name__)


class _EpochDataset(torch.utils.data.Dataset[PackedRow], TrainerCallback):
    """Writes new rows for each epoch. The Trainer needs one length, so later epochs are fitted to the first."""

    def __init__(self, data: TrainingData) -> None:
        self._data = data
        self.current = data.epoch(0)
        self._length = len(self.current)
        self.steps_per_epoch = math.ceil(self._length / data.settings.batch_size)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> PackedRow:
        return self.current[index % len(self.current)]

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if number := state.global_step // self.steps_per_epoch:
            self.current = self._data.epoch(number)
        self.allowed = torch.from_numpy(self._data.targets.allowed)


class _SaveState(TrainerCallback):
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


class _LogLoss(TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if "loss" in kwargs["logs"]:
            logger.info("Step %d of %d: loss %.4f", state.global_step, state.max_steps, kwargs["logs"]["loss"])


def fit(data: TrainingData, out: Path, on_epoch: Callable[[Epoch], None], *, restart: bool = False) -> Fitted:
    """Trains, from the state in `out` if there is one, and leaves the best epoch there. The caller locks `out`."""
    settings = data.settings
    for split in data.splits:
        counts = len(split.training), len(split.held_out), split.skipped
        logger.info("%s: %d records to train on, %d held out, %d without text or gold", split.corpus.path.name, *counts)
    rows = _EpochDataset(data)
    saved = TrainingState(out, fingerprint(data, rows.current), restart=restart)
    progress, steps = saved.progress, _count_steps(settings, rows)
    if progress.resumed:
        logger.info("Resuming after step %d of %d", progress.step, steps)
    if progress.step < steps:
        with _limited_threads(settings.threads):
            trainer = _build_trainer(data, rows, saved, steps, on_epoch)
            logger.info("Training on %s. If it is stopped, the same command resumes it.", trainer.args.device)
            trainer.train(resume_from_checkpoint=str(saved.checkpoint) if progress.resumed else None)
    ran_whole = progress.step == settings.epochs * rows.steps_per_epoch
    return Fitted(tuple(progress.epochs), progress.tokens, ran_whole, progress.resumed)


def score(targets: Targets, predicted: Ids, gold: Ids) -> dict[str, Any]:
    compute_metrics = make_compute_metrics(dict(enumerate(targets.tags)))
    return dict(compute_metrics(EvalPrediction(*targets.tags_for_scoring(predicted, gold))))


def marginal_loss(logits: torch.Tensor, targets: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """Cross-entropy against a set of right tags: only their summed probability counts."""
    scored = targets != IGNORED
    logits = logits[scored]
    right = logits.masked_fill(~allowed.to(logits.device)[targets[scored]], -torch.inf)
    return (logits.logsumexp(-1) - right.logsumexp(-1)).mean()


def _count_steps(settings: TrainSettings, first_epoch: _EpochDataset) -> int:
    """The schedule needs its length beforehand, so a budget is converted at the first epoch's tokens for each step."""
    epochs: float = settings.epochs
    if settings.max_tokens:
        tokens = sum(len(labelled.window.tokens) for row in first_epoch.current for labelled in row)
        epochs = min(epochs, settings.max_tokens / tokens)
    return math.ceil(epochs * first_epoch.steps_per_epoch)


def _build_trainer(
    data: TrainingData, rows: _EpochDataset, saved: TrainingState, steps: int, on_epoch: Callable[[Epoch], None]
) -> Trainer:
    settings, progress = data.settings, saved.progress
    set_seed(settings.seed)
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    saver = _SaveState(data, saved, rows.steps_per_epoch)

    def count_tokens(network: Any, _: Any, inputs: dict[str, torch.Tensor]) -> None:
        """The Trainer's own count would include the padding, or misread the attention mask of packed rows."""
        if network.training:
            progress.tokens += int(inputs["input_ids"].count_nonzero())

    def compute_metrics(prediction: Any) -> dict[str, Any]:
        number = len(progress.epochs) + 1
        logger.info("Epoch %d of %d, on the held-out records:", number, math.ceil(steps / rows.steps_per_epoch))
        epoch = saver.ended_epoch = Epoch(number, score(data.targets, prediction.predictions, prediction.label_ids))
        on_epoch(epoch)
        return {"f1": epoch.f1}

    network = build_network(data, rows.current)
    network.register_forward_pre_hook(count_tokens, with_kwargs=True)
    trainer = Trainer(
        model=network,
        args=_OneDeviceArguments(
            output_dir=str(saved.folder),
            max_steps=steps,
            learning_rate=settings.learning_rate,
            warmup_steps=_WARMUP,
            weight_decay=_WEIGHT_DECAY,
            per_device_train_batch_size=settings.batch_size,
            seed=settings.seed,
            data_seed=settings.seed,
            eval_strategy="epoch",
            save_strategy="epoch",
            logging_steps=_PROGRESS_EVERY,
            report_to="none",
            disable_tqdm=True,
            remove_unused_columns=False,
            dataloader_pin_memory=False,
        ),
        data_collator=lambda batch: {k: torch.from_numpy(v) for k, v in to_arrays(batch, settings.window).items()},
        train_dataset=rows,
        eval_dataset=data.held_out(),
        compute_loss_func=lambda outputs, labels, **_: marginal_loss(outputs.logits, labels, rows.allowed),
        compute_metrics=compute_metrics,
        preprocess_logits_for_metrics=lambda logits, _: logits.argmax(-1),
        callbacks=[rows, saver, _LogLoss()],
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


class _OneDeviceArguments(TrainingArguments):
    """On several GPUs the Trainer would multiply the batch, and the recipe would mean something else."""

    @property
    def n_gpu(self) -> int:
        return min(int(super().n_gpu), 1)


@contextmanager
def _limited_threads(threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
