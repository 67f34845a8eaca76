import json
import shutil

import pytest

from leakgauge.detect.classifier.sources import BUNDLED
from leakgauge.errors import SettingsError
from leakgauge.train.data import TrainingData, fingerprint
from leakgauge.train.results import Epoch
from leakgauge.train.settings import Corpus, TrainSettings
from leakgauge.train.state import TrainingState, differences, discard_state, locked, remove, staged_model
from support.training import write_gold

RUN = {"`seed`": "a"}


def write_checkpoint(state, step):
    state.progress.step = step
    state.checkpoint.mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors", "optimizer.pt"):
        (state.checkpoint / name).write_text(f"step {step}")


@pytest.fixture
def stopped(out):
    """A run whose first epoch was its best, stopped while it saved its third step."""
    with locked(out):
        state = TrainingState(out, RUN)
        for step, f1 in ((1, 0.9), (2, 0.5)):
            write_checkpoint(state, step)
            state.commit(Epoch(step, {"f1": f1, "support": 3}))
        write_checkpoint(state, 3)
    return out


def test_only_a_committed_checkpoint_is_resumed(stopped):
    state = TrainingState(stopped, RUN)
    assert [path.name for path in state.folder.glob("checkpoint-*")] == [state.checkpoint.name] == ["checkpoint-2"]
    assert (stopped / "best-epoch/model.safetensors").read_text() == "step 1"
    assert json.dumps(state.progress.epochs[0].metrics) == '{"f1": 0.9, "support": 3}'
    assert TrainingState(stopped, RUN).progress.resumed == 2


def test_the_state_is_for_its_owner_alone(stopped):
    TrainingState(stopped, RUN)
    assert {path.stat().st_mode & 0o077 for path in stopped.rglob("*")} == {0}


def test_a_best_epoch_that_was_committed_but_not_copied_is_copied_on_resuming(stopped):
    state = TrainingState(stopped, RUN)
    write_checkpoint(state, 3)
    state.commit(Epoch(3, {"f1": 1.0}))
    (stopped / "best-epoch/model.safetensors").write_text("step 1")
    TrainingState(stopped, RUN)
    assert (stopped / "best-epoch/model.safetensors").read_text() == "step 3"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("training-state/progress.json", '{"format_version": 2}', "format"),
        ("training-state/progress.json", '{"format_version": 1}', "damaged"),
        ("training-state/progress.json", "[]", "damaged"),
        ("training-state/progress.json", "", "damaged"),
        ("training-state/checkpoint-2/optimizer.pt", None, "damaged"),
        ("training-state/checkpoint-2/model.safetensors", "", "damaged"),
        ("training-state/checkpoint-2", None, "damaged"),
        ("best-epoch", None, "damaged"),
    ],
)
def test_a_state_that_cannot_be_read_is_refused_until_a_restart(stopped, name, content, message):
    if content is None:
        remove(stopped / name)
    else:
        (stopped / name).write_text(content)
    with pytest.raises(SettingsError, match=f"{message}.*--restart"):
        TrainingState(stopped, RUN)
    state = TrainingState(stopped, RUN, restart=True)
    assert (state.progress.step, list(state.folder.glob("checkpoint-*"))) == (0, [])


def test_another_runs_state_is_refused_and_kept(stopped):
    with pytest.raises(SettingsError, match="differs from this one in `seed`"), locked(stopped):
        TrainingState(stopped, {"`seed`": "b"})
    assert TrainingState(stopped, RUN).progress.step == 2


def test_a_second_run_cannot_enter_and_a_finished_one_leaves_nothing(stopped):
    with locked(stopped):
        with pytest.raises(SettingsError, match="Another run"), locked(stopped):
            pass
        discard_state(stopped)
    assert list(stopped.iterdir()) == []


def test_a_model_that_is_moved_in_only_in_part_has_no_configuration(out):
    (out / "tokenizer.json").mkdir(parents=True)
    (out / "config.json").write_text("earlier")

    def move_in():
        with staged_model(out, out) as staging:
            for name in ("config.json", "tokenizer.json"):
                (staging / name).write_text("new")

    with pytest.raises(IsADirectoryError):
        move_in()
    assert not (out / "config.json").exists()


def test_the_fingerprint_follows_the_recipe_the_gold_and_the_base_but_not_their_place(tmp_path):
    gold = write_gold(tmp_path / "gold.jsonl", 20)

    def of(epoch=0, **changes):
        data = TrainingData(TrainSettings(**{"corpora": [Corpus(path=gold)], "generated": 0} | changes))
        return fingerprint(data, data.epoch(epoch))

    saved, base = of(), shutil.copytree(BUNDLED, tmp_path / "base")
    moved = [Corpus(path=shutil.copy(gold, tmp_path / "moved.jsonl"))]
    assert of(corpora=moved, base=str(base), threads=1, save_minutes=1, export_tolerance=1) == saved
    assert differences(saved, of(swap=1, epochs=9)) == ["`swap`", "`epochs`"]
    assert differences(saved, of(corpora=[Corpus(path=gold, weight=2)])) == ["`corpora`"]
    assert differences(saved, of(epoch=1)) == ["the training text"]
    (base / "config.json").write_text((base / "config.json").read_text().replace('"gelu"', '"relu"'))
    assert differences(saved, of(base=str(base))) == ["the base"]
    gold.write_text(gold.read_text().replace("dawn", "dusk"))
    assert differences(saved, of()) == ["the gold"]
