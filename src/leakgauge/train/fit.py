"""The training loop."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import EvalPrediction, PrinterCallback, Trainer, TrainerCallback, TrainingArguments, set_seed
from transformers.utils import logging as transformers_logging

from leakgauge.io.storage.files import private_folder
from leakgauge.runtime.classifier.sources import TOKENIZER
from leakgauge.score.trainer import make_compute_metrics
from leakgauge.train.data import TrainingData
from leakgauge.train.network import build_network
from leakgauge.train.results import CHECKPOINT, Epoch, Fitted
from leakgauge.train.rows import Row, to_arrays
from leakgauge.train.targets import IGNORED, Ids, Targets

_WARMUP = 0.04
_WEIGHT_DECAY = 0.01
_PROGRESS_EVERY = 100  # steps

logger = logging.getLogger(__name__)


def fit(data: TrainingData, out: Path, on_epoch: Callable[[Epoch], None]) -> Fitted:
    """Trains, saving a checkpoint under `out` after each epoch that is the best so far."""
    settings, targets = data.settings, data.targets
    set_seed(settings.seed)
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    for split in data.splits:
        counts = len(split.training), len(split.held_out), split.skipped
        logger.info("%s: %d records to train on, %d held out, %d without text or gold", split.corpus.path.name, *counts)
    rows = _EpochDataset(data)
    network = build_network(data, rows.current)
    checkpoint = private_folder(out / CHECKPOINT)
    epochs: list[Epoch] = []

    def compute_metrics(prediction: Any) -> dict[str, Any]:
        logger.info("Epoch %d of %d, on the held-out records:", len(epochs) + 1, settings.epochs)
        epoch = Epoch(len(epochs) + 1, score(targets, prediction.predictions, prediction.label_ids))
        epochs.append(epoch)
        if Fitted(tuple(epochs)).best is epoch:
            network.save_pretrained(checkpoint)
            data.tokenizer.save(str(checkpoint / TOKENIZER))
        on_epoch(epoch)
        return {"f1": epoch.f1}

    trainer = Trainer(
        model=network,
        args=TrainingArguments(
            output_dir=str(checkpoint),
            num_train_epochs=settings.epochs,
            learning_rate=settings.learning_rate,
            warmup_steps=_WARMUP,
            weight_decay=_WEIGHT_DECAY,
            per_device_train_batch_size=settings.batch_size,
            seed=settings.seed,
            eval_strategy="epoch",
            save_strategy="no",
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
        callbacks=[rows, _Progress()],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train()
    return Fitted(tuple(epochs))


def score(targets: Targets, predicted: Ids, gold: Ids) -> dict[str, Any]:
    compute_metrics = make_compute_metrics(dict(enumerate(targets.tags)))
    return dict(compute_metrics(EvalPrediction(*targets.tags_for_scoring(predicted, gold))))


def marginal_loss(logits: torch.Tensor, targets: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """Cross-entropy against a set of right tags: only their summed probability counts."""
    scored = targets != IGNORED
    logits = logits[scored]
    right = logits.masked_fill(~allowed.to(logits.device)[targets[scored]], -torch.inf)
    return (logits.logsumexp(-1) - right.logsumexp(-1)).mean()


class _Progress(TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if "loss" in kwargs["logs"]:
            logger.info("Step %d of %d: loss %.4f", state.global_step, state.max_steps, kwargs["logs"]["loss"])


class _EpochDataset(torch.utils.data.Dataset[Row], TrainerCallback):
    """Writes new rows for each epoch. The Trainer needs one length, so later epochs are fitted to the first."""

    def __init__(self, data: TrainingData) -> None:
        self._data = data
        self._epoch = 0
        self.current = data.epoch(0)
        self._length = len(self.current)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Row:
        return self.current[index % len(self.current)]

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        if self._epoch:
            self.current = self._data.epoch(self._epoch)
        self._epoch += 1
        self.allowed = torch.from_numpy(self._data.targets.allowed)
