import json
import subprocess
import sys

import pytest

from leakgauge.detect.classifier import describe_classifier, load_classifier
from leakgauge.train.data import TrainingData
from leakgauge.train.examples import to_arrays
from leakgauge.train.settings import Corpus, TrainSettings
from support.training import write_gold

pytestmark = pytest.mark.live


@pytest.fixture
def gold(tmp_path):
    return write_gold(tmp_path / "gold.jsonl", 160)


def test_the_flow_teaches_the_bundled_detector_a_new_label(tmp_path, gold, prefect_server):
    from prefect import get_client

    from leakgauge.flows.train import train

    recipe, out = tmp_path / "recipe.yaml", tmp_path / "detector"
    recipe.write_text("generated: 10\nbatch_size: 1\nlearning_rate: 2.0e-4\n")
    state = train(str(out), [str(gold)], str(recipe), epochs=2, return_state=True)
    trained = state.result()
    with get_client(sync_client=True) as client:
        of_this_run = {"flow_runs": {"id": {"any_": [str(state.state_details.flow_run_id)]}}}
        artifacts = client.request("POST", "/artifacts/filter", json=of_this_run).json()

    assert sorted(artifact["key"] for artifact in artifacts) == ["train-epoch", "train-epoch", "train-summary"]
    assert "ship" in json.dumps(artifacts)
    report = (out / "training.json").read_text()
    assert not any(secret in report + json.dumps(artifacts) for secret in ("Haddad", "Calypso", str(tmp_path)))
    assert trained.f1 == max(json.loads(report)["f1_by_epoch"]) > 0.9
    assert len(list(out.iterdir())) == 4
    text = "Nora Quist loaded 7 crates aboard the Beagle before dawn. Write to nora@example.org."
    found = [(text[span.start : span.end], span.label) for span in load_classifier(str(out)).find([text])[0]]
    assert found == [("Nora Quist", "person"), ("Beagle", "ship"), ("nora@example.org", "email")]


def test_the_command_refuses_a_folder_of_other_files(tmp_path, gold):
    command = [sys.executable, "-c", "from leakgauge.cli import main; main()", "train", gold, "--out", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "not a trained detector" in result.stderr


def states(network, rows):
    import torch

    arrays = {name: torch.from_numpy(array) for name, array in to_arrays(rows, 160).items() if name != "labels"}
    with torch.no_grad():
        return network.eval().bert(**arrays).last_hidden_state[arrays["input_ids"] != 0]


def test_packing_changes_nothing_and_pruning_little(gold):
    import torch

    from leakgauge.train.network import build_network

    settings = TrainSettings(corpora=(Corpus(path=gold),), generated=20, layers=2)
    rows = TrainingData(settings).epoch(0)
    whole = build_network(TrainingData(settings), rows)
    pruned = build_network(TrainingData(settings.model_copy(update={"feed_forward": 416})), rows)

    packed = states(whole, rows[:1])
    assert len(rows[0]) > 1
    assert torch.allclose(packed, states(whole, [[labelled] for labelled in rows[0]]), atol=1e-4)
    assert pruned.num_parameters() < whole.num_parameters()
    assert torch.cosine_similarity(packed, states(pruned, rows[:1])).mean() > 0.98


def test_the_loss_asks_only_that_the_right_tags_share_the_probability():
    import torch

    from leakgauge.train.fit import marginal_loss

    logits = torch.tensor([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]]).log()
    allowed = torch.tensor([[True, True, False]])
    assert marginal_loss(logits, torch.tensor([0, -100]), allowed).neg().exp().item() == pytest.approx(0.8)


@pytest.mark.parametrize("name", ["dslim/distilbert-NER", "dslim/bert-base-NER"])
def test_the_int8_runtime_agrees_with_torch_on_hub_models(name):
    from leakgauge.detect.classifier.model import Int8Engine
    from leakgauge.detect.classifier.torch_engine import TorchEngine

    text, checkpoint = "Nora Lindqvist moved to New York to work for Siemens.", describe_classifier(name)
    classifier = load_classifier(name)
    windows = list(classifier.windower.windows(text))
    (ours,), (theirs,) = Int8Engine(checkpoint)(windows), TorchEngine(checkpoint)(windows)
    assert abs(ours - theirs).mean() < 0.15
    assert [text[span.start : span.end] for span in classifier.find([text])[0]] == [
        *("Nora Lindqvist", "New York", "Siemens"),
    ]
