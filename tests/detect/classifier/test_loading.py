import json
import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from leakgauge.detect.classifier import TokenClassifier, describe_classifier, load_classifier
from leakgauge.detect.classifier.sources import BUNDLED, CONFIG, INT8_WEIGHTS, TOKENIZER, WEIGHTS
from leakgauge.detect.classifier.weights import Weights, write_int8
from leakgauge.detect.model_names import is_same_model
from leakgauge.errors import ModelUnavailableError


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


def edit_config(folder, **changes):
    (folder / CONFIG).write_text(json.dumps(json.loads((folder / CONFIG).read_text()) | changes))


def test_the_revision_follows_the_content_and_not_the_place(folder):
    assert load_classifier(str(folder)) is load_classifier("default")
    edit_config(folder, note="changed")
    assert describe_classifier(str(folder)).revision != describe_classifier("default").revision


@pytest.mark.parametrize("name", [CONFIG, INT8_WEIGHTS, TOKENIZER])
def test_a_missing_or_damaged_file_makes_the_model_unavailable(folder, name):
    (folder / name).write_bytes(b"{")
    with pytest.raises(ModelUnavailableError, match="could not be loaded"):
        load_classifier(str(folder))
    (folder / name).unlink()
    with pytest.raises(ModelUnavailableError, match="has no"):
        load_classifier(str(folder))


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"id2label": {"0": "GOOD", "1": "BAD"}}, "not a token classifier"), ({"leakgauge": {}}, "cannot read")],
)
def test_a_model_of_another_kind_or_format_is_refused(folder, changes, message):
    edit_config(folder, **changes)
    with pytest.raises(ModelUnavailableError, match=message):
        describe_classifier(str(folder))


@pytest.mark.parametrize("name", ["", "./no/such/folder", "some/model@", "some/model@../other", "some/model@a@b"])
def test_a_name_that_is_no_model_is_refused(name):
    with pytest.raises(ModelUnavailableError, match="neither a folder"):
        describe_classifier(name)


@pytest.mark.parametrize("listening", [False, True], ids=["refusing", "silent"])
def test_a_hub_that_does_not_answer_makes_the_model_unavailable(tmp_path, listening):
    script = "from leakgauge.detect.classifier import describe_classifier; describe_classifier('some/model')"
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if listening:
            hub.listen()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "HF_HUB_ETAG_TIMEOUT": "1"}
        environment = os.environ | settings | {"HF_HUB_CACHE": str(tmp_path), "no_proxy": "127.0.0.1"}
        result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, timeout=60)
    assert b"ModelUnavailableError" in result.stderr.splitlines()[-1]
    assert b"Retrying" not in result.stderr


def test_each_revision_of_a_cached_hub_model_is_found_offline(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repository, old, new = tmp_path / "models--some--model", "a" * 40, "b" * 40
    for commit in (old, new):
        (repository / "snapshots").mkdir(parents=True, exist_ok=True)
        (repository / "snapshots" / commit).symlink_to(BUNDLED)
    for ref, commit in {"main": new, "v1.0": old, "refs/pr/1": old}.items():
        (repository / "refs" / ref).parent.mkdir(parents=True, exist_ok=True)
        (repository / "refs" / ref).write_text(commit)
    for suffix, commit in {"": new, "@main": new, "@v1.0": old, "@refs/pr/1": old, f"@{old}": old}.items():
        assert describe_classifier(f"some/model{suffix}").folder.name == commit
    with pytest.raises(ModelUnavailableError, match="could not be fetched"):
        describe_classifier("some/model@v2.0")


def test_a_folder_may_have_an_at_sign_in_its_name(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    renamed = folder.rename("model@2")
    assert describe_classifier("model@2").folder == renamed.absolute()
    assert is_same_model("model@2", "./model@2/")
    assert not is_same_model("model@2", "model@3")


def write_bfloat16(path, tensors):
    header, content = {}, b""
    for name, tensor in tensors.items():
        halves = (tensor.view(np.uint32) >> 16).astype("<u2").tobytes()
        offsets = [len(content), len(content) + len(halves)]
        header[name] = {"dtype": "BF16", "shape": tensor.shape, "data_offsets": offsets}
        content += halves
    encoded = json.dumps(header).encode()
    path.write_bytes(len(encoded).to_bytes(8, "little") + encoded + content)


def test_a_bfloat16_checkpoint_finds_what_the_same_numbers_in_float32_find(folder):
    bundled, texts = Weights(BUNDLED / INT8_WEIGHTS), ["Ask Nora Lindqvist in Leeds."]
    tensors = {name: (bundled.floats(name).view(np.uint32) & 0xFFFF0000).view(np.float32) for name in bundled.names}
    (folder / INT8_WEIGHTS).unlink()
    save_file(tensors, folder / WEIGHTS)
    expected = TokenClassifier(describe_classifier(str(folder))).find(texts)
    write_bfloat16(folder / WEIGHTS, tensors)
    assert TokenClassifier(describe_classifier(str(folder))).find(texts) == expected != [[]]


def test_a_damaged_conversion_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path))
    checkpoint, texts = describe_classifier("default"), ["Ask Nora Lindqvist."]
    expected = TokenClassifier(checkpoint).find(texts)
    (converted,) = tmp_path.glob("models/*/model.bin")
    converted.write_bytes(converted.read_bytes()[:5000])
    assert TokenClassifier(checkpoint).find(texts) == expected != [[]]


def test_a_home_that_cannot_be_written_only_loses_the_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path / "file"))
    assert TokenClassifier(describe_classifier("default")).find(["Ask Nora Lindqvist."]) != [[]]


def test_int8_weights_keep_each_row_to_half_a_step(tmp_path):
    matrix = (np.random.default_rng(0).normal(size=(3, 50)) * [[100], [0.01], [0]]).astype(np.float32)
    write_int8(tmp_path / "weights", {"dense.weight": matrix, "classifier.weight": matrix})
    weights = Weights(tmp_path / "weights")
    assert weights.names == ["classifier.weight", "dense.weight"]
    assert (weights.floats("classifier.weight") == matrix).all()
    assert (abs(weights.floats("dense.weight") - matrix) <= abs(matrix).max(axis=1, keepdims=True) / 250).all()
