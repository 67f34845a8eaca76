"""The int8 weights file: a Hugging Face state dict whose large matrices have one scale for each row."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from leakgauge.io.storage.files import write_atomically
from leakgauge.runtime.classifier.tags import Floats

_SCALE = "_scale"
_KEPT_EXACT = ("classifier.", "position_embeddings", "token_type_embeddings")

Quantized = tuple[NDArray[np.int8], Floats]


def quantize(matrix: Floats) -> Quantized:
    """As CTranslate2 does it: each row is multiplied by its scale, so that its largest value becomes 127."""
    largest = np.abs(matrix).max(axis=1)
    scale = (127 / np.where(largest > 1e-30, largest, 127)).astype(np.float32)
    return np.rint(matrix * scale[:, None]).astype(np.int8), scale


def write_int8(target: Path, tensors: Mapping[str, Floats]) -> None:
    stored: dict[str, NDArray[Any]] = {}
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and not any(part in name for part in _KEPT_EXACT):
            stored[name], stored[name + _SCALE] = quantize(tensor)
        else:
            stored[name] = tensor
    write_atomically(target, save(stored), private=False)


class Weights:
    """Reads one tensor at a time, in the form asked for, from a float or an int8 file."""

    def __init__(self, path: Path) -> None:
        file: Any = safe_open(path, framework="numpy")
        self._file, self._stored = file, set(file.keys())

    @property
    def names(self) -> list[str]:
        return sorted(name for name in self._stored if name.removesuffix(_SCALE) not in self._stored - {name})

    def floats(self, name: str) -> Floats:
        if name not in self._stored:  # checkpoints from TensorFlow's time
            name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")
        tensor: Floats = self._file.get_tensor(name).astype(np.float32, copy=False)
        if name + _SCALE in self._stored:
            tensor /= self._file.get_tensor(name + _SCALE)[:, None]
        return tensor

    def int8(self, name: str) -> Quantized:
        if name + _SCALE in self._stored:
            return self._file.get_tensor(name), self._file.get_tensor(name + _SCALE)
        return quantize(self.floats(name))
