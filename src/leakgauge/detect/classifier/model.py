"""A loaded token classifier, and the engine that runs it in int8 on the CPU."""

import json
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import BertWordPieceTokenizer, Tokenizer

from leakgauge.detect.classifier.checkpoint import Checkpoint, Floats, describe_classifier, unavailable_on_error
from leakgauge.detect.classifier.convert import CONVERSION_VERSION, MODEL_FILE, convert, is_convertible
from leakgauge.detect.classifier.sources import TOKENIZER, TOKENIZER_CONFIG, VOCABULARY, weights_file
from leakgauge.detect.classifier.spans import Prediction, SpanBuilder, extend_edges
from leakgauge.detect.classifier.weights import Weights
from leakgauge.detect.classifier.words import Window, Windower
from leakgauge.errors import ModelUnavailableError
from leakgauge.model.labels import Scope
from leakgauge.model.spans import Span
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


Engine = Callable[[Sequence[Window]], list[Floats]]
"""For each window, the logits of the words that it decides."""

_TOKENS_IN_MEMORY = 16_384


def _take_chunk(pending: Iterator[tuple[SpanBuilder, Window]]) -> list[tuple[SpanBuilder, Window]]:
    chunk, tokens = [], 0
    while tokens < _TOKENS_IN_MEMORY and (one := next(pending, None)):
        chunk.append(one)
        tokens += len(one[1].tokens)
    return chunk


class TokenClassifier:
    """Safe to share between threads."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.labels = checkpoint.labels
        self.revision = checkpoint.revision
        self.threshold = checkpoint.reading.threshold
        self.name_threshold = checkpoint.reading.name_threshold or self.threshold
        self._edge_threshold = checkpoint.reading.edge_threshold
        self._tags = checkpoint.tags
        self._strict_only = checkpoint.reading.strict_only
        self._engine = _open_engine(checkpoint)
        self.windower = Windower(read_tokenizer(checkpoint.folder), checkpoint.reading)

    def find(self, texts: Sequence[str], threshold: float | None = None) -> list[list[Span]]:
        """For each text, the sorted and disjoint spans of the words whose 1 - P(O) reaches the threshold."""
        return [prediction.found for prediction in self.predict(texts, threshold)]

    def predict(
        self,
        texts: Sequence[str],
        threshold: float | None = None,
        scope: Scope | None = None,
        name_thresholds: Sequence[float] = (),
    ) -> list[Prediction]:
        """What the scope has no use for counts as O. A name is found from its text's own threshold on too."""
        ignored = [one for one in self._strict_only if scope and not (one in scope.named and scope.admits(one))]
        ignored += scope.distractions(self.labels) if scope else []
        threshold = self.threshold if threshold is None else threshold
        builders = [
            SpanBuilder(text, self._tags, threshold, ignored, for_names)
            for text, for_names in zip(texts, name_thresholds or [1] * len(texts), strict=True)
        ]
        pending = (
            (builder, window)
            for builder, text in zip(builders, texts, strict=True)
            for window in self.windower.windows(text)
        )
        while chunk := _take_chunk(pending):
            for (builder, window), logits in zip(chunk, self._engine([window for _, window in chunk]), strict=True):
                builder.add(window, logits)
        predictions = [builder.finish() for builder in builders]
        if self._edge_threshold is None:
            return predictions
        return [extend_edges(text, one, self._edge_threshold) for text, one in zip(texts, predictions, strict=True)]


_loaded: dict[str, TokenClassifier] = {}
_loading = threading.Lock()


def load_classifier(name: str) -> TokenClassifier:
    """Load "default", a folder or a Hugging Face id, once for each process and revision."""
    with _loading, unavailable_on_error(name):
        checkpoint = describe_classifier(name)
        if checkpoint.revision not in _loaded:
            _loaded[checkpoint.revision] = TokenClassifier(checkpoint)
        return _loaded[checkpoint.revision]


def read_tokenizer(folder: Path) -> Tokenizer:
    if (folder / TOKENIZER).is_file():
        return Tokenizer.from_file(str(folder / TOKENIZER))
    if (folder / VOCABULARY).is_file():
        settings = json.loads((folder / TOKENIZER_CONFIG).read_bytes()) if (folder / TOKENIZER_CONFIG).is_file() else {}
        word_piece = BertWordPieceTokenizer(str(folder / VOCABULARY), lowercase=settings.get("do_lower_case", True))
        return Tokenizer.from_str(word_piece.to_str())
    from transformers import AutoTokenizer

    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
    return tokenizer


def _open_engine(checkpoint: Checkpoint) -> Engine:
    if is_convertible(checkpoint.config):
        return Int8Engine(checkpoint)
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelUnavailableError(
            f"The model {checkpoint.name!r} is not a BERT or DistilBERT, so it needs torch: install leakgauge[train]."
        )
    from leakgauge.detect.classifier.torch_engine import TorchEngine

    return TorchEngine(checkpoint)
