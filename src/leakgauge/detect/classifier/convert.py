"""Writes a BERT or DistilBERT checkpoint as a CTranslate2 encoder.

CTranslate2's own writer imports torch wherever it is installed, which would cost more memory than all the rest of
detection. Its file format is versioned and stays readable by later releases, so it is written here.
"""

import json
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from leakgauge.detect.classifier.checkpoint import Checkpoint
from leakgauge.detect.classifier.sources import weights_file
from leakgauge.detect.classifier.weights import Weights
from leakgauge.storage.files import atomic_path, write_atomically

CONVERSION_VERSION = 1
MODEL_FILE = "model.bin"

_BINARY_VERSION = 6
_SPEC, _SPEC_REVISION = "TransformerEncoderSpec", 1
_DTYPES = ("float32", "int8", "int16")
_ACTIVATIONS = {"relu": 0, "gelu_new": 1, "gelu_pytorch_tanh": 1, "gelu": 3}
_ADD_EMBEDDINGS = 1

Variables = Iterator[tuple[str, NDArray[Any] | np.generic]]


@dataclass(frozen=True)
class _Layout:
    """An architecture's names for its settings and its tensors."""

    layer_count: str
    head_count: str
    activation: str
    embeddings: tuple[str, ...]
    layer: str
    query_key_value: tuple[str, ...]
    linears: tuple[str, str, str]
    """After attention, then into and out of the feed-forward block."""
    norms: tuple[str, str]


_LAYOUTS = {
    "bert": _Layout(
        *("num_hidden_layers", "num_attention_heads", "hidden_act"),
        embeddings=("word_embeddings", "token_type_embeddings"),
        layer="encoder.layer",
        query_key_value=("attention.self.query", "attention.self.key", "attention.self.value"),
        linears=("attention.output.dense", "intermediate.dense", "output.dense"),
        norms=("attention.output.LayerNorm", "output.LayerNorm"),
    ),
    "distilbert": _Layout(
        *("n_layers", "n_heads", "activation"),
        embeddings=("word_embeddings",),
        layer="transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        linears=("attention.out_lin", "ffn.lin1", "ffn.lin2"),
        norms=("sa_layer_norm", "output_layer_norm"),
    ),
}


def is_convertible(config: Mapping[str, Any]) -> bool:
    layout = _LAYOUTS.get(config.get("model_type", ""))
    absolute = config.get("position_embedding_type", "absolute") == "absolute"
    return layout is not None and absolute and config.get(layout.activation) in _ACTIVATIONS


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    """The model file comes last, so a folder that has it is complete."""
    config = checkpoint.config
    settings = {"unk_token": "0", "bos_token": "0", "eos_token": "0"}
    epsilon = {"layer_norm_epsilon": config.get("layer_norm_eps", 1e-12)}
    write_atomically(folder / "config.json", json.dumps(settings | epsilon).encode())
    # The encoder is given token ids, so only the size of its vocabulary matters.
    write_atomically(folder / "vocabulary.json", json.dumps(list(map(str, range(config["vocab_size"])))).encode())
    with atomic_path(folder / MODEL_FILE) as draft, draft.open("wb") as file:
        _write_model(file, _variables(config, Weights(weights_file(checkpoint.folder))))


def _variables(config: Mapping[str, Any], weights: Weights) -> Variables:
    base = config["model_type"]
    layout = _LAYOUTS[base]
    yield "num_heads", np.int16(config[layout.head_count])
    yield "activation", np.int8(_ACTIVATIONS[config[layout.activation]])
    yield "embeddings_merge", np.int8(_ADD_EMBEDDINGS)
    yield "pre_norm", np.int8(False)
    yield "scale_embeddings", np.int8(False)
    for index, table in enumerate(layout.embeddings):
        matrix, scale = weights.int8(f"{base}.embeddings.{table}.weight")
        yield f"embeddings_{index}/weight", matrix
        yield f"embeddings_{index}/weight_scale", scale
    yield "position_encodings/encodings", weights.floats(f"{base}.embeddings.position_embeddings.weight")
    yield from _norm("layernorm_embedding", weights, f"{base}.embeddings.LayerNorm")
    for index in range(config[layout.layer_count]):
        source, target = f"{base}.{layout.layer}.{index}.", f"layer_{index}/"
        fused = [source + name for name in layout.query_key_value]
        yield from _linear(target + "self_attention/linear_0", weights, fused)
        for ours, theirs in zip(
            ("self_attention/linear_1", "ffn/linear_0", "ffn/linear_1"), layout.linears, strict=True
        ):
            yield from _linear(target + ours, weights, [source + theirs])
        for ours, theirs in zip(("self_attention/layer_norm", "ffn/layer_norm"), layout.norms, strict=True):
            yield from _norm(target + ours, weights, source + theirs)


def _linear(target: str, weights: Weights, sources: list[str]) -> Variables:
    matrices, scales = zip(*(weights.int8(f"{source}.weight") for source in sources), strict=True)
    yield f"{target}/weight", np.concatenate(matrices)
    yield f"{target}/weight_scale", np.concatenate(scales)
    yield f"{target}/bias", np.concatenate([weights.floats(f"{source}.bias") for source in sources])


def _norm(target: str, weights: Weights, source: str) -> Variables:
    yield f"{target}/gamma", weights.floats(f"{source}.weight")
    yield f"{target}/beta", weights.floats(f"{source}.bias")


def _write_model(file: BinaryIO, variables: Variables) -> None:
    file.write(struct.pack("=I", _BINARY_VERSION) + _string(_SPEC) + struct.pack("=I", _SPEC_REVISION))
    count, count_position = 0, file.tell()
    file.write(struct.pack("=I", count))
    for name, value in variables:
        header = (value.ndim, *value.shape, _DTYPES.index(value.dtype.name), value.nbytes)
        file.write(_string(f"encoder/{name}") + struct.pack(f"=B{value.ndim}IBI", *header))
        file.write(value.tobytes())
        count += 1
    file.write(struct.pack("=I", 0))  # no aliases
    file.seek(count_position)
    file.write(struct.pack("=I", count))


def _string(text: str) -> bytes:
    return struct.pack("=H", len(text) + 1) + text.encode() + b"\0"
