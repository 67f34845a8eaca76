"""What a model's folder says about it, without loading its weights."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from leakgauge.detect.classifier.sources import CONFIG, defining_files, locate
from leakgauge.errors import LeakgaugeError, ModelUnavailableError, describe
from leakgauge.model.labels import canonical, root
from leakgauge.model.settings import Settings

Floats = NDArray[np.float32]

_TAG = re.compile(r"(?:([BIESLU])[-_])?(.+)", re.DOTALL)


class TagSet:
    """Reads IOB, BIOES and BILOU tags, and bare labels."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.outside = self.names.index("O")
        parts = [("", None) if name == "O" else _split(name) for name in names]
        self.labels = tuple(sorted({label for _, label in parts if label}))
        families = sorted(set(map(root, self.labels)))
        self._opens = np.array([prefix in ("B", "S", "U") for prefix, _ in parts])
        self._of_label = np.array([[label == one for _, label in parts] for one in self.labels], np.float32)
        self._in_family = np.array([[root(label) == one for label in self.labels] for one in families], np.float32)
        self._of_family = self._in_family @ self._of_label

    def of_labels(self, labels: Collection[str]) -> NDArray[np.bool_]:
        """For each tag, whether it stands for one of these labels."""
        return np.asarray(self._of_label[[label in labels for label in self.labels]].any(axis=0))

    def best_label(self, probabilities: Floats) -> str:
        """The likeliest label of the likeliest family, so that sibling labels pool their probability."""
        by_label = self._of_label @ probabilities
        return self.labels[int((by_label * self._in_family[(self._in_family @ by_label).argmax()]).argmax())]

    def families(self, rows: Floats) -> list[int]:
        """For each row of probabilities, a number for its likeliest family."""
        # `@` would start BLAS threads, which compete with the encoder's.
        return list(np.einsum("wt,ft->wf", rows, self._of_family).argmax(axis=1).tolist())

    def open_spans(self, rows: Floats) -> list[bool]:
        """For each row of the entity tags' probabilities, whether the word more likely starts one than continues it."""
        return list((2 * rows[:, self._opens].sum(axis=1) > rows.sum(axis=1)).tolist())


def _split(name: str) -> tuple[str, str | None]:
    match = _TAG.fullmatch(name)
    return (match[1] or "", canonical(match[2])) if match else ("", None)


FORMAT_VERSION = 2
"""Version 2 may hold its word embeddings in four bits. Version 1 reads as it is."""
READING_KEY = "leakgauge"


class InferenceSettings(Settings):
    """How a model reads text. An export keeps this in its config.json; other models get the defaults."""

    format_version: int = FORMAT_VERSION
    threshold: float = Field(0.5, gt=0, le=1)
    """A word is masked where 1 - P(O) reaches this."""
    name_threshold: float | None = Field(None, gt=0, le=1)
    """The detector also masks it where its probability of being a name reaches this."""
    edge_threshold: float | None = Field(None, gt=0, le=1)
    """Beside a masked word, this much is enough."""
    window: int = Field(256, ge=32)
    """The most tokens read at once, special ones included."""
    margin: int = Field(24, ge=0)
    """Tokens at a window's cut edge that serve only as context."""
    word_pieces: int = Field(12, ge=2, le=12)
    """The most tokens kept of one word."""
    word_shapes: bool = False
    """Whether token types carry each word's letter case and the space before it."""
    strict_only: tuple[str, ...] = ()
    """Personal facts, which count only where the policy or `labels` asks for them."""


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str
    """Changes when the weights, the tokenizer or the configuration do."""
    tags: TagSet
    reading: InferenceSettings
    config: Mapping[str, Any] = field(repr=False)

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(self.tags.labels)


def describe_classifier(name: str) -> Checkpoint:
    """Find, and if need be fetch, "default", a folder or a Hugging Face id."""
    with unavailable_on_error(name):
        folder = locate(name)
        return _read_checkpoint(name, folder, _revision(folder))


@lru_cache(maxsize=16)  # every batch asks
def _read_checkpoint(name: str, folder: Path, revision: str) -> Checkpoint:
    config = json.loads((folder / CONFIG).read_bytes())
    tags = config.get("id2label") or {}
    if "O" not in tags.values() or len(tags) < 2:
        raise ModelUnavailableError(f"The model {name!r} is not a token classifier: it needs an O tag and others.")
    tag_set = TagSet([tags[str(index)] for index in range(len(tags))])
    return Checkpoint(name, folder, revision, tag_set, read_reading(name, config), config)


def read_reading(name: str, config: Mapping[str, Any]) -> InferenceSettings:
    if READING_KEY not in config:
        # RoBERTa reserves two of its positions.
        return InferenceSettings(window=min(InferenceSettings().window, config.get("max_position_embeddings", 512) - 2))
    if config[READING_KEY].get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise ModelUnavailableError(f"The model {name!r} was exported in a format that this leakgauge cannot read.")
    return InferenceSettings.model_validate(config[READING_KEY])


@contextmanager
def unavailable_on_error(name: str) -> Iterator[None]:
    try:
        yield
    except LeakgaugeError:
        raise
    except Exception as error:  # tokenizers and safetensors raise plain Exceptions on a damaged file
        raise ModelUnavailableError(f"The model {name!r} could not be loaded: {describe(error)}.") from error


def _revision(folder: Path) -> str:
    digests = []
    for path in defining_files(folder):
        if path.is_symlink() and path.resolve().parent.name == "blobs":
            digests.append(path.resolve().name)  # the Hugging Face cache names a file by its hash
        else:
            status = path.stat()
            digests.append(_digest(path, (status.st_ino, status.st_size, status.st_ctime_ns)))
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:20]


@lru_cache(maxsize=64)
def _digest(path: Path, _state: tuple[int, ...]) -> str:
    """`_state` is only part of the cache key, so that a changed file is read again."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
