import json
import re
import runpy
from pathlib import Path

import pytest

from leakgauge.detect.classifier import describe_classifier
from leakgauge.errors import SettingsError
from leakgauge.model.labels import LABELS
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.settings import read_settings
from leakgauge.train.settings import TrainSettings, read_recipe
from leakgauge.train.state import check_output

RECIPES = Path(__file__).parents[2] / "recipes"


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.jsonl").touch()
    return tmp_path / "gold.jsonl"


def recipe_of(folder, text):
    (folder / "recipe.yaml").write_text(text)
    return str(folder / "recipe.yaml")


def test_paths_are_relative_to_the_recipe_and_options_override_it(tmp_path, gold, monkeypatch):
    monkeypatch.setenv("GOLD", str(tmp_path))
    recipe = recipe_of(tmp_path, "seed: 7\nepochs: 9\ncorpora:\n- path: gold.jsonl\n- path: ${GOLD}/gold.jsonl")
    settings = read_recipe(recipe, [str(gold)], epochs=2, seed=None)
    assert [corpus.path for corpus in settings.corpora] == [gold] * 3
    assert (settings.epochs, settings.seed) == (2, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epochs: 2", "needs gold"),
        ("corpora:\n- path: ${NOT_SET_ANYWHERE}/gold.jsonl", "environment variable"),
        ("corpora:\n- path: gold.jsonl\nepoch: 2", "did you mean 'epochs'"),
        ("corpora:\n- path: gold.jsonl\nheld_out: 1", "held_out"),
        ("corpora:\n- path: gold.jsonl\nthreads: 0", "threads"),
        ("corpora: gold.jsonl", "corpora"),
    ],
)
def test_a_wrong_recipe_is_explained(tmp_path, gold, text, message):
    with pytest.raises(SettingsError, match=message):
        read_recipe(recipe_of(tmp_path, text))


def test_training_overwrites_only_an_earlier_run(tmp_path, gold):
    settings = read_recipe(None, [str(gold)])
    check_output(tmp_path / "new", settings)
    for out, message in ((gold, "is a file"), (tmp_path, "not a trained detector")):
        with pytest.raises(SettingsError, match=message):
            check_output(out, settings)
    (tmp_path / "training.json").touch()
    check_output(tmp_path, settings)
    with pytest.raises(SettingsError, match="starts from"):
        check_output(tmp_path, settings.model_copy(update={"base": str(tmp_path)}))


def recipe(name):
    return TrainSettings.model_validate(read_settings(RECIPES / name))


@pytest.mark.parametrize(("name", "file"), [("default", "detector_3.yaml"), ("default-judge", "judge_2.yaml")])
def test_a_bundled_model_came_from_a_whole_run_of_its_recipe(name, file):
    settings, model = recipe(file), describe_classifier(name)
    of_inference = {"threshold", "name_threshold", "edge_threshold"}
    assert model.reading.model_dump(include=of_inference) == settings.model_dump(include=of_inference)
    of_weights = settings.model_dump(mode="json", exclude={"threads", "base", *of_inference})
    for corpus in of_weights["corpora"]:
        corpus["path"] = Path(corpus["path"]).name
    report = json.loads((model.folder / "training.json").read_text())
    assert report["ran_whole"]
    assert (
        TrainSettings.model_validate(report["settings"]).model_dump(mode="json", include=set(of_weights)) == of_weights
    )


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_recipe_reads_no_test_set_and_none_of_the_other_models_text(path):
    own = path.stem.partition("_")[0]
    assert all("_train." in one.path.name or one.path.name.startswith(own) for one in recipe(path.name).corpora)


def test_the_two_models_share_no_labelled_passage():
    detector, judge = (
        {json.loads(line)["id"] for path in (RECIPES / "labels" / model).iterdir() for line in path.open()}
        for model in ("detector", "judge")
    )
    assert detector
    assert judge
    assert detector.isdisjoint(judge)


def test_every_mark_in_the_written_text_is_whole_and_has_a_known_label():
    read_marked = runpy.run_path(str(RECIPES / "prepare.py"))["read_marked"]
    text, spans = read_marked("\n".join(path.read_text(encoding="utf-8") for path in RECIPES.glob("text/*/*.txt")))
    assert not re.search(r"\|[a-z_]+»", text)
    assert {label for _, _, label in spans} <= {*LABELS, *PERSONAL_FACTS, "public_person", "public_url", "maybe"}
