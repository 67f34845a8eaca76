import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from leakgauge.detect.classifier import load_classifier
from leakgauge.detect.classifier.sources import BUNDLED
from leakgauge.train.data import TrainingData
from leakgauge.train.settings import TrainSettings
from leakgauge.train.state import locked
from support.training import write_gold

pytestmark = pytest.mark.live

EARLIER_MODEL = Path(__file__).parents[1] / "compatibility/5f5e111/model"
MODEL_FILES = ["config.json", "model.int8.safetensors", "tokenizer.json"]
# The command, which sends itself a signal when it opens a file whose path matches a pattern.
STOPPED_COMMAND = """
import os, re, signal, sys
from leakgauge.cli import main
pending, pattern = [int(sys.argv.pop(1))], sys.argv.pop(1)
signal.signal(signal.SIGINT, signal.default_int_handler)
def stop(event, arguments):
    if event == "open" and pending and re.search(pattern, str(arguments[0])):
        os.kill(os.getpid(), pending.pop())
sys.addaudithook(stop)
main()
"""


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("recipe")
    torch.manual_seed(0)
    words = json.loads((BUNDLED / "config.json").read_text())["vocab_size"]
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=words, **sizes)).save_pretrained(folder / "base")
    shutil.copy(BUNDLED / "tokenizer.json", folder / "base")
    return {
        "corpora": [{"path": str(write_gold(folder / "gold.jsonl", 60))}],
        "base": str(folder / "base"),
        "generated": 2,
        "feed_forward": 16,
        "window": 64,
        "batch_size": 3,
        "epochs": 4,
        "learning_rate": 0.03,
        "threads": 1,
        "export_tolerance": 1,
    }


def train(out, recipe, on_epoch=lambda epoch: None, *, exported=True):
    from leakgauge.train.export import export
    from leakgauge.train.fit import fit

    data = TrainingData(TrainSettings.model_validate(recipe))
    with locked(out):
        fitted = fit(data, out, on_epoch)
        if exported:
            export(data, fitted, out)
    return fitted


def contents(folder):
    return [(folder / name).read_bytes() for name in MODEL_FILES]


def read_progress(out):
    return json.loads((out / "training-state/progress.json").read_text())


def read_report(out):
    return json.loads((out / "training.json").read_text())


def test_a_run_stopped_in_every_way_ends_as_one_never_stopped(tmp_path, recipe, command, prefect_server):
    import torch
    from transformers.trainer_pt_utils import safe_globals

    whole, out = tmp_path / "whole", tmp_path / "out"
    train(whole, recipe, exported=False)
    last = read_progress(whole)["step"]
    last_weights = (whole / f"training-state/checkpoint-{last}/model.safetensors").read_bytes()
    train(whole, recipe)
    epoch = last // recipe["epochs"]
    shutil.copytree(EARLIER_MODEL, out)
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe | {"save_minutes": 0}))
    arguments = ["train", "--recipe", tmp_path / "recipe.yaml", "--out", out]

    stops = [
        (signal.SIGTERM, f"checkpoint-{epoch}/config", epoch - 1),  # an epoch is scored but not saved
        (signal.SIGINT, f"checkpoint-{epoch + 3}/config", epoch + 2),
        (signal.SIGKILL, f"checkpoint-{2 * epoch + 1}/trainer_state", 2 * epoch),  # half of a checkpoint is written
        (signal.SIGKILL, r"staging/\.training\.json", last),  # during the export
    ]
    for stop, pattern, saved_step in stops:
        script = [sys.executable, "-c", STOPPED_COMMAND, str(int(stop)), pattern]
        ended = subprocess.run([*script, *arguments], capture_output=True, text=True)
        assert ended.returncode in (-stop, 128 + stop), ended.stderr
        assert read_progress(out)["step"] == saved_step
        assert contents(out) == contents(EARLIER_MODEL)

    checkpoint = out / f"training-state/checkpoint-{last}"
    assert (checkpoint / "model.safetensors").read_bytes() == last_weights
    pickles = [path for path in checkpoint.iterdir() if path.suffix not in (".json", ".safetensors")]
    with safe_globals():  # the random state holds a NumPy array
        assert len([torch.load(path, weights_only=True) for path in pickles]) == 3
    assert load_classifier(str(out / "best-epoch")).find(["Ann Lee loaded 3 crates."])[0]

    refused = command(*arguments, "--seed", "1")
    assert refused.status == 2
    assert "differs from this one in `seed`" in refused.stderr
    assert command(*arguments).status == 0
    assert contents(out) == contents(whole)
    assert sorted(path.name for path in out.iterdir()) == [*MODEL_FILES, "training.json"]
    report, expected = read_report(out), read_report(whole)
    assert (report["resumed"], report["ran_whole"]) == (len(stops), True)
    assert report | {"resumed": 0, "settings": None} == expected | {"resumed": 0, "settings": None}


def test_restart_replaces_the_state_of_another_recipe(tmp_path, recipe, command, prefect_server):
    train(tmp_path / "out", recipe | {"max_tokens": 1}, exported=False)
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    assert command("train", "--recipe", tmp_path / "recipe.yaml", "--out", tmp_path / "out", "--restart").status == 0
    report = read_report(tmp_path / "out")
    assert (report["resumed"], len(report["f1_by_epoch"])) == (0, recipe["epochs"])


def test_a_budget_ends_the_schedule_within_an_epoch_on_the_threads_allowed(tmp_path, recipe):
    import torch

    budgeted, threads, before = recipe | {"max_tokens": 2000, "epochs": 50}, [], torch.get_num_threads()
    fitted = train(tmp_path, budgeted, lambda _: threads.append(torch.get_num_threads()), exported=False)
    assert fitted.tokens == pytest.approx(2000, abs=recipe["batch_size"] * recipe["window"])
    assert not fitted.ran_whole
    (scheduler,) = tmp_path.glob("training-state/*/scheduler.pt")
    assert set(torch.load(scheduler, weights_only=True)["_last_lr"]) == {0}
    assert (set(threads), torch.get_num_threads()) == ({1}, before)
    again = train(tmp_path, budgeted)
    assert (again.tokens, again.epochs) == (fitted.tokens, fitted.epochs)
