"""What a model's folder says about it, without loading its weights."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from leakgauge.detect.classifier.sources import CONFIG, defining_files, locate
from leakgauge.detect.classifier.tags import TagSet
from leakgauge.errors import LeakgaugeError, ModelUnavailableError, describe
from leakgauge.model.settings import Settings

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
        config = json.loads((folder / CONFIG).read_bytes())
        tags = config.get("id2label") or {}
        if "O" not in tags.values() or len(tags) < 2:
            raise ModelUnavailableError(f"The model {name!r} is not a token classifier: it needs an O tag and others.")
        tag_set = TagSet([tags[str(index)] for index in range(len(tags))])
        return Checkpoint(name, folder, _revision(folder), tag_set, read_reading(name, config), config)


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
