"""Runs a converted encoder in int8, with the classification head on top."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from leakgauge.detect.classifier.checkpoint import Checkpoint
from leakgauge.detect.classifier.convert import CONVERSION_VERSION, MODEL_FILE, convert
from leakgauge.detect.classifier.sources import weights_file
from leakgauge.detect.classifier.tags import Floats
from leakgauge.detect.classifier.weights import Weights
from leakgauge.detect.classifier.words import Window
from leakgauge.storage.files import home, private_folder

_BATCH_TOKENS = 512
_MAX_WORKERS = 8


class Int8Engine:
    def __init__(self, checkpoint: Checkpoint) -> None:
        weights = Weights(weights_file(checkpoint.folder))
        self._head = np.ascontiguousarray(weights.floats("classifier.weight").T)
        self._bias = weights.floats("classifier.bias")
        self._takes_shapes = checkpoint.reading.word_shapes
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._workers = min(cores or 1, _MAX_WORKERS)
        self._encoder = _open_encoder(checkpoint, self._workers)

    def __call__(self, windows: Sequence[Window]) -> list[Floats]:
        batches = list(_batches(windows))
        logits: dict[int, Floats] = {}
        with ThreadPoolExecutor(self._workers) as pool:
            results = pool.map(self._run, ([windows[index] for index in batch] for batch in batches))
            for batch, result in zip(batches, results, strict=True):
                logits.update(zip(batch, result, strict=True))
        return [logits[index] for index in range(len(windows))]

    def _run(self, batch: list[Window]) -> list[Floats]:
        shapes = [window.shapes for window in batch] if self._takes_shapes else None
        output = self._encoder.forward_batch([window.tokens for window in batch], token_type_ids=shapes)
        states = np.asarray(output.last_hidden_state)
        # One small product for each word: a large one would start BLAS threads, which compete with the encoder's.
        return [
            (state[window.positions, None] @ self._head)[:, 0] + self._bias
            for window, state in zip(batch, states, strict=True)
        ]


def _batches(windows: Sequence[Window]) -> Iterator[list[int]]:
    """Only windows of one length share a batch: padding changes the rounding, so one record could affect another."""
    by_length = defaultdict(list)
    for index, window in enumerate(windows):
        by_length[len(window.tokens)].append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(_BATCH_TOKENS // length, 1)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


def _open_encoder(checkpoint: Checkpoint, workers: int) -> Any:
    import ctranslate2

    def open_folder(folder: Path) -> Any:
        return ctranslate2.Encoder(str(folder), compute_type="auto", inter_threads=workers, intra_threads=1)

    cache = home() / "models" / f"{checkpoint.revision}-v{CONVERSION_VERSION}"
    with suppress(OSError, RuntimeError, ValueError):  # a damaged conversion is made again
        if (cache / MODEL_FILE).is_file():
            return open_folder(cache)
    with suppress(OSError):  # a read-only home only loses the cache
        convert(checkpoint, private_folder(cache))
        return open_folder(cache)
    with tempfile.TemporaryDirectory() as scratch:
        convert(checkpoint, Path(scratch))
        return open_folder(Path(scratch))
