"""The README and the docs, tried as a new user would.

Run: `leakgauge` lines in sh and console blocks, and python blocks that do not open with "# Excerpt". A text block holds
what needs an outside service. `serve` never ends by itself, so the live tests start it. In a console block, the lines
below a command must be in its output, and a command must exit with 0 unless `echo $?` shows another status. A yaml
block that opens with a file's name is saved under it.
"""

import csv
import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml

from leakgauge.cli import app
from leakgauge.llm.settings import ModelSettings, Roles
from leakgauge.sample import SAMPLE
from leakgauge.settings import RunSettings, load_settings, validate_settings
from leakgauge.train.settings import TrainSettings
from support.jobs import read_lines, write_records

ROOT = Path(__file__).parents[2]
CARDS = sorted((ROOT / "src").rglob("README.md"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [code for language, code in found if language in languages]


@dataclass
class Example:
    words: list[str]
    shown: list[str] = field(default_factory=list)
    status: int = 0


def commands(page):
    examples = []
    for code in blocks(page, "sh", "console"):
        typed = "$ " if code.startswith("$ ") else ""
        lines = iter(code.replace("\\\n", " ").splitlines())
        for line in lines:
            if line == "$ echo $?":
                examples[-1].status = int(next(lines))
            elif line.startswith(typed):
                examples.append(Example(shlex.split(line.removeprefix(typed), comments=True)))
            elif line != "...":
                examples[-1].shown.append(line)
    return [one for one in examples if one.words[:1] in (["leakgauge"], ["cat"]) and one.words[1] != "serve"]


def wording(text):
    """Figures move with the models, and spacing with the terminal."""
    return re.sub(r"\d[\d.]*", "0", " ".join(text.split()))


def snippets(page):
    return [code for code in blocks(page, "python") if not code.startswith("# Excerpt")]


def pages_with(contents):
    trains = {"training.md": pytest.mark.live}
    return [pytest.param(page, id=page.name, marks=trains.get(page.name, ())) for page in PAGES if contents(page)]


@pytest.fixture
def desk(tmp_path, monkeypatch, own_home):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples/data", tmp_path / "examples/data")
    records = read_lines(SAMPLE)[:12]
    write_records(tmp_path / "notes.jsonl", read_lines(SAMPLE))
    write_records(tmp_path / "gold.jsonl", records)
    for name in ("spans", "predicted"):
        write_records(tmp_path / f"{name}.jsonl", [{"id": one["id"], "spans": one["spans"][1:]} for one in records])
    for name in ("notes", "new-notes"):
        with (tmp_path / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [(one["id"], one["text"], one["rules_output"]) for one in records]
            csv.writer(file).writerows([("id", "text", "redacted"), *rows])
    for name in ("test", "submission"):
        (tmp_path / f"{name}.conll").write_text("Nora B-PER\nVance I-PER\nwrote O\n")


@pytest.mark.parametrize("page", pages_with(commands))
def test_the_commands_run(page, desk, command, prefect_server):
    for code in blocks(page, "yaml"):
        if named := re.match(r"# (\w+\.yaml)\n", code):
            Path(named[1]).write_text(code)
    for example in commands(page):
        program, *arguments = example.words
        if program == "cat":
            assert set(example.shown) <= set(Path(*arguments).read_text(encoding="utf-8").splitlines())
            continue
        ended = command(*arguments)
        assert ended.status == example.status, f"{shlex.join(example.words)}: {ended.stderr}"
        assert [line for line in example.shown if wording(line) not in wording(ended.stdout)] == []


@pytest.mark.parametrize("page", pages_with(snippets))
def test_the_python_snippets_run(page, desk, prefect_server):
    names = {"__name__": "snippet"}
    for code in snippets(page):
        exec(compile(code, str(page), "exec"), names)
    assert names.keys() - {"__builtins__", "__name__"}


@pytest.mark.parametrize("page", pages_with(lambda page: blocks(page, "yaml")))
def test_the_settings_are_valid(page, tmp_path):
    for code in blocks(page, "yaml"):
        values = yaml.safe_load(code)
        if "corpora" in values:
            assert validate_settings(TrainSettings, values).corpora
        elif "flow" not in values:
            (tmp_path / "settings.yaml").write_text(code)
            assert load_settings(tmp_path / "settings.yaml") != RunSettings()


@pytest.mark.parametrize("page", PAGES + CARDS, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_every_setting_and_command_is_in_the_reference():
    reference = (ROOT / "docs/reference.md").read_text() + (ROOT / "docs/models.md").read_text()
    settings = [f"`{name}`" for model in (RunSettings, ModelSettings, Roles) for name in model.model_fields]
    verbs = [f"`leakgauge {command.callback.__name__}" for command in app.registered_commands]
    assert [name for name in settings + verbs if name not in reference] == []
