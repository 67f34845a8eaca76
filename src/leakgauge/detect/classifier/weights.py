"""The int8 weights file: a Hugging Face state dict whose large matrices have one scale for each row.

Word embeddings whose rows take at most 15 values are stored as two to a byte, and marked by the type uint8.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from leakgauge.detect.classifier.checkpoint import Floats
from leakgauge.storage.files import write_atomically

_SCALE = "_scale"
_INT4_LIMIT = 7
_NOT_QUANTIZED = ("classifier.", "position_embeddings", "token_type_embeddings")

Quantized = tuple[NDArray[np.int8], Floats]


def quantize(matrix: Floats, limit: int = 127) -> Quantized:
    """As CTranslate2 does it: each row is multiplied by its scale, so that its largest value becomes `limit`."""
    largest = np.abs(matrix).max(axis=1)
    scale = (limit / np.where(largest > 1e-30, largest, limit)).astype(np.float32)
    return np.rint(matrix * scale[:, None]).astype(np.int8), scale


def round_to_int4(matrix: Floats) -> Floats:
    values, scale = quantize(matrix, _INT4_LIMIT)
    return np.divide(values, scale[:, None], dtype=np.float32)


def _pack(values: NDArray[np.int8]) -> NDArray[np.uint8]:
    raised = (values + _INT4_LIMIT).astype(np.uint8)
    return np.asarray(raised[:, 0::2] << 4 | raised[:, 1::2], np.uint8)


def _unpack(stored: NDArray[Any]) -> NDArray[Any]:
    if stored.dtype != np.uint8:
        return stored
    values = np.empty((len(stored), 2 * stored.shape[1]), np.int8)
    values[:, 0::2], values[:, 1::2] = stored >> 4, stored & 15
    values -= _INT4_LIMIT
    return values


def write_int8(target: Path, tensors: Mapping[str, Floats]) -> None:
    stored: dict[str, NDArray[Any]] = {}
    for name, tensor in tensors.items():
        if "word_embeddings" in name and np.allclose(round_to_int4(tensor), tensor, atol=1e-6):
            values, stored[name + _SCALE] = quantize(tensor, _INT4_LIMIT)
            stored[name] = _pack(values)
        elif tensor.ndim == 2 and not any(part in name for part in _NOT_QUANTIZED):
            stored[name], stored[name + _SCALE] = quantize(tensor)
        else:
            stored[name] = tensor
    write_atomically(target, save(stored), private=False)


class Weights:
    """Reads one tensor at a time, in the form asked for, from a float or an int8 file."""

    def __init__(self, path: Path) -> None:
        file: Any = safe_open(path, framework="numpy")
        self._path, self._file, self._stored = path, file, set(file.keys())

    @property
    def names(self) -> list[str]:
        return sorted(name for name in self._stored if name.removesuffix(_SCALE) not in self._stored - {name})

    def floats(self, name: str) -> Floats:
        if name not in self._stored:  # older checkpoints use TensorFlow's names
            name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")
        is_bfloat16 = self._file.get_slice(name).get_dtype() == "BF16"
        stored = _read_bfloat16(self._path, name) if is_bfloat16 else _unpack(self._file.get_tensor(name))
        tensor: Floats = stored.astype(np.float32, copy=False)
        if name + _SCALE in self._stored:
            tensor /= self._file.get_tensor(name + _SCALE)[:, None]
        return tensor

    def int8(self, name: str) -> Quantized:
        if name + _SCALE in self._stored:
            return _unpack(self._file.get_tensor(name)), self._file.get_tensor(name + _SCALE)
        return quantize(self.floats(name))


def _read_bfloat16(path: Path, name: str) -> Floats:
    """NumPy has no such type, so safetensors cannot hand it over. A bfloat16 is the upper half of a float32."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        entry = json.loads(file.read(header_size))[name]
        start, end = entry["data_offsets"]
        halves = np.fromfile(file, dtype="<u2", count=(end - start) // 2, offset=start)
    return (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
