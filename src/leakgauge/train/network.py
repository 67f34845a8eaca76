"""Builds the network to train from its base: fewer layers, narrower blocks, word shapes and our tags."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import BertConfig, BertForTokenClassification

from leakgauge.detect.classifier.checkpoint import READING_KEY, unavailable_on_error
from leakgauge.detect.classifier.sources import weights_file
from leakgauge.detect.classifier.weights import Weights
from leakgauge.detect.classifier.words import SHAPE_COUNT
from leakgauge.train.data import TrainingData
from leakgauge.train.examples import PackedRow, to_arrays

_INHERITED = (
    *("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size"),
    *("hidden_act", "max_position_embeddings", "layer_norm_eps"),
)
_WORD_EMBEDDINGS = "bert.embeddings.word_embeddings.weight"
_WORD_SHAPE_EMBEDDINGS = "bert.embeddings.token_type_embeddings.weight"
_CALIBRATION_ROWS = 96
_RIDGE = 1e-3


def build_network(data: TrainingData, rows: Sequence[PackedRow]) -> Any:
    settings, base, tags = data.settings, data.base, data.targets.tags
    values: dict[str, Any] = {key: base.config[key] for key in _INHERITED if key in base.config} | {
        "num_hidden_layers": settings.layers or base.config["num_hidden_layers"],
        "vocab_size": len(data.vocabulary.pieces) if data.vocabulary else base.config["vocab_size"],
        "type_vocab_size": SHAPE_COUNT,
        "id2label": dict(enumerate(tags)),
        "label2id": {tag: index for index, tag in enumerate(tags)},
        "hidden_dropout_prob": settings.dropout,
        "attention_probs_dropout_prob": 0.0,  # any more rules out the CPU's fused attention
        READING_KEY: data.reading.model_dump(),
    }
    network: Any = BertForTokenClassification(BertConfig.from_dict(values))
    with unavailable_on_error(settings.base), torch.no_grad():
        _copy_base_weights(network, data)
    if settings.feed_forward and settings.feed_forward < network.config.intermediate_size:
        with torch.no_grad():
            _prune(network, settings.feed_forward, to_arrays(rows[:_CALIBRATION_ROWS], settings.window))
    # Words that training never shows keep their place beside those that it does.
    network.bert.embeddings.word_embeddings.weight.requires_grad = False
    return network


def _copy_base_weights(network: Any, data: TrainingData) -> None:
    base, tags = data.base, data.targets.tags
    weights = Weights(weights_file(base.folder))
    prefix = "bert." if any(name.startswith("bert.") for name in weights.names) else ""
    for name, parameter in network.named_parameters():
        if name.startswith("bert."):
            values = weights.floats(prefix + name.removeprefix("bert."))
            if name == _WORD_EMBEDDINGS and data.vocabulary:
                values = data.vocabulary.embeddings(values)
            stored = torch.tensor(values)
            parameter.copy_(stored[0] if name == _WORD_SHAPE_EMBEDDINGS and not base.tags else stored)
        elif base.tags:
            for tag, row in zip(base.tags, weights.floats(name), strict=True):
                if tag in tags:
                    parameter[tags.index(tag)] = torch.tensor(row)


def _prune(network: Any, width: int, sample: Mapping[str, Any]) -> None:
    """Keeps the neurons that add most to each block's output, and fits them by least squares to stand in for all."""
    seen: list[torch.Tensor] = []
    layers = network.bert.encoder.layer
    hooks = [layer.intermediate.register_forward_hook(lambda _, __, out: seen.append(out)) for layer in layers]
    network.eval().bert(**{name: torch.from_numpy(array) for name, array in sample.items() if name != "labels"})
    for layer, hook, activations in zip(layers, hooks, seen, strict=True):
        hook.remove()
        into, out = layer.intermediate.dense, layer.output.dense
        active = activations[torch.from_numpy(sample["input_ids"] != 0)]
        mean = active.mean(0)
        covariance = ((active - mean).T @ (active - mean)).double() / len(active)
        kept = (covariance.diag().sqrt() * out.weight.norm(dim=0)).topk(width).indices.sort().values
        ridge = _RIDGE * covariance.diag().mean() * torch.eye(width)
        fitted = torch.linalg.solve(covariance[kept][:, kept] + ridge, covariance[kept] @ out.weight.double().T)
        weight = fitted.T.float().contiguous()
        out.bias += out.weight @ mean - weight @ mean[kept]
        out.weight, into.weight, into.bias = map(torch.nn.Parameter, (weight, into.weight[kept], into.bias[kept]))
        into.out_features = out.in_features = width
    network.config.intermediate_size = width
