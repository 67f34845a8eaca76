"""Writes the best epoch as an int8 detector, and scores that through the runtime that detection uses."""

import json
import logging
from dataclasses import asdict
from pathlib import Path

import numpy as np

from leakgauge.detect.classifier.checkpoint import describe_classifier
from leakgauge.detect.classifier.model import Int8Engine
from leakgauge.detect.classifier.sources import CONFIG, INT8_WEIGHTS, TOKENIZER, WEIGHTS
from leakgauge.detect.classifier.weights import Weights, write_int8
from leakgauge.storage.files import write_atomically
from leakgauge.train.data import TrainingData
from leakgauge.train.examples import IGNORED, to_arrays
from leakgauge.train.fit import score
from leakgauge.train.results import REPORT, Fitted, Trained
from leakgauge.train.state import BEST_EPOCH, discard_state, staged_model

REPORT_VERSION = 1

logger = logging.getLogger(__name__)


def export(data: TrainingData, fitted: Fitted, out: Path) -> Trained:
    """An earlier model in `out`, and the run's state, stay until the new model is written and scored."""
    with staged_model(out, out) as staging:
        trained = _write_detector(data, fitted, out / BEST_EPOCH, staging)
    discard_state(out)
    return trained


def _write_detector(data: TrainingData, fitted: Fitted, checkpoint: Path, folder: Path) -> Trained:
    weights = Weights(checkpoint / WEIGHTS)
    write_int8(folder / INT8_WEIGHTS, {name: weights.floats(name) for name in weights.names})
    write_atomically(folder / TOKENIZER, data.tokenizer.to_str().encode(), private=False)
    write_atomically(folder / CONFIG, (checkpoint / CONFIG).read_bytes(), private=False)
    trained = Trained(fitted.best.number, fitted.best.f1, _export_f1(data, folder), int(fitted.best.metrics["support"]))
    settings = data.settings.model_dump(mode="json")
    for corpus in settings["corpora"]:
        corpus["path"] = Path(corpus["path"]).name  # the folder may be shared; where the gold lies is no part of it
    if Path(settings["base"]).is_dir():
        settings["base"] = Path(settings["base"]).name
    report = {
        "format_version": REPORT_VERSION,
        **asdict(trained),
        "tokens": fitted.tokens,
        "ran_whole": fitted.ran_whole,
        "resumed": fitted.resumed,
        "f1_by_epoch": [epoch.f1 for epoch in fitted.epochs],
        "labels": fitted.best.rows(),
        "settings": settings,
    }
    write_atomically(folder / REPORT, json.dumps(report, indent=2).encode() + b"\n", private=False)
    return trained


def _export_f1(data: TrainingData, folder: Path) -> float:
    logger.info("The int8 export, on the held-out records:")
    rows = data.held_out()
    engine = Int8Engine(describe_classifier(str(folder)))
    windows = [labelled.window for row in rows for labelled in row]
    at_once = data.settings.threads or len(windows)  # the engine keeps no more threads busy than it has windows
    logits = [one for start in range(0, len(windows), at_once) for one in engine(windows[start : start + at_once])]
    gold = to_arrays(rows, data.settings.window)["labels"]
    predicted = np.zeros_like(gold)
    predicted[gold != IGNORED] = np.concatenate([one.argmax(axis=1) for one in logits])
    return float(score(data.targets, predicted, gold)["f1"])
