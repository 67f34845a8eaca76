"""A loaded token classifier."""

import json
import threading
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from tokenizers import BertWordPieceTokenizer, Tokenizer

from leakgauge.detect.classifier.checkpoint import Checkpoint, describe_classifier, unavailable_on_error
from leakgauge.detect.classifier.convert import is_convertible
from leakgauge.detect.classifier.engine import Int8Engine
from leakgauge.detect.classifier.sources import TOKENIZER, TOKENIZER_CONFIG, VOCABULARY
from leakgauge.detect.classifier.spans import Prediction, SpanBuilder, extend_edges
from leakgauge.detect.classifier.tags import Floats
from leakgauge.detect.classifier.words import Window, Windower
from leakgauge.errors import ModelUnavailableError
from leakgauge.model.labels import Scope
from leakgauge.model.spans import Span

Engine = Callable[[Sequence[Window]], list[Floats]]
"""For each window, the logits of the words that it decides."""

_WINDOWS_IN_MEMORY = 512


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
        while chunk := list(islice(pending, _WINDOWS_IN_MEMORY)):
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
