"""What users stored with the second release still opens whole."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from prefect import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.runner import Runner

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, restore
from leakgauge.flows.definitions import build_deployments, read_definitions
from leakgauge.flows.serving import registered
from leakgauge.train.data import TrainingData, fingerprint
from leakgauge.train.settings import read_recipe
from leakgauge.train.state import TrainingState
from support.jobs import metrics_of, read_lines
from support.nights import Sqlite, kinds, night
from support.release import differences
from support.reviews import Judge, decided, imported, publish

RELEASE = Path(__file__).with_name("6211414")
EXAMPLES = re.findall(r"^```python\n(.*?)^```", (RELEASE / "manual.md").read_text(), re.DOTALL | re.MULTILINE)
RECIPE = {"recipe": str(RELEASE / "training/recipe.yaml"), "base": str(RELEASE.with_name("5f5e111") / "model")}
PSEUDONYMS = json.loads((RELEASE / "pseudonyms.json").read_bytes())
VISITS = {
    "columns": {"patient": "customer_id", "name": "person", "born": "date_of_birth", "seen": "date"}
    | {"ward": "keep", "text": "text"},
    "subject_column": "patient",
    "strategy": "substitute",
}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """Works in a copy of the files, with their history and key as the user's own."""
    folder = shutil.copytree(RELEASE, tmp_path / "stored")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LEAKGAUGE_HOME", str(folder / "home"))
    monkeypatch.setenv("LEAKGAUGE_KEY", "a passphrase that protects nothing")
    return folder


def contents(folder):
    """A Word file by its parts, as its packed bytes depend on zlib. A mail's boundary is any that fits."""

    def read(file):
        if not zipfile.is_zipfile(file):
            return re.sub(rb"[0-9a-f]{24}", b"boundary", file.read_bytes())
        with zipfile.ZipFile(file) as package:
            return {name: package.read(name) for name in package.namelist()}

    return {file.name: read(file) for file in folder.iterdir()}


def chats_that_did_not_fail():
    return [row for row in read_lines(RELEASE / "chats.jsonl") if row["id"] != "c2"]


def test_a_review_in_progress_is_applied_as_it_was(command, stored):
    ended = command("review", "table", "--apply")
    assert ended.status == 0, ended.stderr
    assert (stored / "table/anonymized.csv").read_bytes() == (stored / "table.applied.csv").read_bytes()


def test_a_review_in_progress_goes_on_with_the_sample_that_it_exported(command, stored):
    ended = imported(command, stored / "table", decided(read_lines(stored / "table.sample.jsonl")))
    assert "Measured on 4 of 4 passages: 4 leaks" in ended.stdout
    (listed,) = json.loads(command("history", "--json").stdout)
    assert listed["estimate"]["leaks"] == metrics_of(stored / "table")["estimate"]["leaks"] == 4


def test_a_finished_sample_keeps_its_figures(command, stored):
    released = metrics_of(stored / "sampled")["estimate"]
    assert imported(command, stored / "sampled", []).status == 0
    assert (released["sample_size"], differences(released, metrics_of(stored / "sampled")["estimate"])) == (50, [])

    assert command("review", "sampled", "--apply").status == 0
    assert metrics_of(stored / "sampled")["estimate"] == released | {"known_leaks": 0, "corrected_records": 12}


def test_a_reviews_corrections_serve_a_new_run(stored):
    out = publish(stored / "visits.csv", stored / "again", corrections=["table"], **VISITS)
    assert (out / "anonymized.csv").read_bytes() == (stored / "table.applied.csv").read_bytes()


def test_a_history_entry_is_a_baseline(command, stored):
    released = metrics_of(stored / "table")
    shutil.rmtree("table")
    out = publish(Path("visits.csv"), stored / "again", series="visits", baseline="last", **VISITS)
    assert metrics_of(out)["gates"]["passed"] is True

    comparison = json.loads(command("compare", released["run"]["id"], "again", "--json").stdout)
    (recall,) = [one for one in comparison["changes"] if (one["figure"], one["label"]) == ("unaided_recall", None)]
    assert (comparison["paired"], recall["before"]) == (True, released["known_values"]["recall"])


def test_the_review_of_nested_records_is_applied_without_the_failed_one(command, stored):
    for _ in range(2):
        ended = command("review", "nested", "--apply")
        assert ended.status == 0, ended.stderr
    released = read_lines(stored / "nested.applied.jsonl")
    assert read_lines(stored / "nested/anonymized.jsonl") == [row for row in released if row]


def test_documents_are_written_again_from_their_templates(command, stored):
    ended = command("review", "documents", "--apply")
    assert ended.status == 0, ended.stderr
    released = contents(stored / "documents.applied")
    released["000004.vtt"] = released["000004.vtt"].replace(b"\n now", b"\n[SFRK+2] now")  # it lost a line break
    assert contents(stored / "documents/anonymized") == released


def test_documents_are_restored_with_the_text_that_is_now_taken_as_hidden(command, stored):
    ended = command("restore", "documents/anonymized", "--out", "restored")
    assert ended.status == 0, ended.stderr
    assert contents(stored / "restored") == contents(stored / "documents.restored")


def test_tokens_give_back_numbers_and_escaped_strings(command, stored):
    assert (stored / "nested/anonymized.jsonl").read_text().count(":enc2:") == 3
    assert command("restore", "nested/anonymized.jsonl", "--out", "restored.jsonl").status == 0
    assert list(filter(None, read_lines(stored / "restored.jsonl"))) == chats_that_did_not_fail()


def test_a_saved_result_keeps_its_typed_cells_and_figures(stored):
    result, released = AnonymizerResult.load("result.json"), json.loads((stored / "result.read.json").read_bytes())
    assert result.rows == released["rows"]
    figures = json.loads(json.dumps(result.metrics))
    changed = differences(released["metrics"], figures)
    # These are worked out anew: the intervals were too narrow, and the estimate follows today's calibration.
    assert [one for one in changed if "interval" not in one and not one.startswith("/estimate/")] == []
    assert figures["estimate"]["hidden"] == pytest.approx(released["metrics"]["estimate"]["hidden"], abs=0.05)


def test_a_saved_result_is_judged_and_saved_again():
    Anonymizer(judge=Judge()).evaluate(AnonymizerResult.load("nested_result.json")).save("again.json")
    assert restore(list(filter(None, AnonymizerResult.load("again.json").rows))) == chats_that_did_not_fail()


@pytest.mark.parametrize("strategy", ["hash", "placeholder", "substitute"])
def test_a_key_gives_typed_cells_and_their_mentions_the_same_pseudonyms(strategy):
    config = AnonymizerConfig(strategy=strategy, **PSEUDONYMS["settings"])
    assert Anonymizer(config).run(PSEUDONYMS["rows"]).rows == PSEUDONYMS[strategy]


def test_a_series_keeps_its_rows_and_numbers_on(stored, tmp_path, out):
    shutil.copytree("series", "home/series")
    (inbox := tmp_path / "inbox").mkdir()
    for name, text in {"0.txt": "New.\n", "a.txt": "Mail nora@example.org.\n", "b.txt": "Zorvath called.\n"}.items():
        (inbox / name).write_text(text)
    assert kinds(night(inbox, out, series="notes")) == {"new": 1, "unchanged": 2}
    assert [file.name for file in (out / "anonymized").iterdir()] == ["000003.txt"]
    assert night(inbox, out, series="notes").has_nothing_new


def test_an_output_table_keeps_its_rows_and_takes_the_next_nights(stored, out, monkeypatch):
    shutil.copytree("database/series", "home/series")
    monkeypatch.chdir("database")
    monkeypatch.setenv("DB", "sqlite:///support.sqlite")
    sql = Sqlite(stored / "database/support.sqlite")
    sql("UPDATE tickets SET text = 'Solved.', updated = 40 WHERE id = 2")
    sql("INSERT INTO tickets VALUES (4, 'Ask ann@example.org.', 0, 50)")

    settings = {"database_env": "DB", "out_table": "tickets_clean", "keep": ["priority"], "cursor_column": "updated"}
    assert kinds(night("sql:tickets", out, series="tickets", **settings)) == {"new": 1, "changed": 1, "unchanged": 2}
    assert sql("SELECT * FROM tickets_clean ORDER BY id") == [
        (1, "Mail [REDACTED_EMAIL], please.", 1),
        (2, "Solved.", 0),
        (3, "Mail [REDACTED_EMAIL], please.", 1),
        (4, "Ask [REDACTED_EMAIL].", 0),
    ]


def put_on_server(client, deployment):
    """The server chooses the schedules' ids, so the form that refers to one is told the new id."""
    same = ("version", "description", "parameters", "tags", "paused", "entrypoint", "enforce_parameter_schema")
    flow = client.create_flow_from_name("evaluate")
    created = client.create_deployment(flow, deployment["name"], **{name: deployment[name] for name in same})
    form = json.dumps(deployment["parameter_openapi_schema"])
    for one in deployment["schedules"]:
        schedule = DeploymentScheduleCreate(schedule=one["schedule"], parameters=one["parameters"])
        form = form.replace(one["id"], str(client.create_deployment_schedules(created, [schedule])[0].id))
    client.update_deployment(created, DeploymentUpdate(parameter_openapi_schema=json.loads(form)))


def test_a_registered_deployment_keeps_its_edits_and_its_copy_and_follows_its_file(stored, prefect_server):
    original, duplicate = json.loads((stored / "deployments/registered.json").read_bytes())
    with get_client(sync_client=True) as client:
        for deployment in (original, duplicate):
            put_on_server(client, deployment)
    file = stored / "deployments/released.yaml"
    file.write_text(file.read_text().replace("min_f1: 0.6", "min_f1: 0.7"))

    def serve():
        with registered(Runner(), build_deployments(read_definitions(file.parent), stored / "results")) as served:
            return served

    def schedules(deployment):
        return {one.schedule.cron: one.parameters for one in deployment.schedules}

    served, copy = serve()
    assert served.parameters == original["parameters"] | {"min_f1": 0.7, "out": str(stored / "results/released")}
    assert (served.description, served.tags, served.paused) == ("Edited in the UI.", ["team"], False)
    assert schedules(served) == {"0 3 * * *": {}, "0 9 * * *": {"min_f1": 0.3}}
    assert (copy.name, copy.parameters) == ("released-copy", duplicate["parameters"])

    file.write_text(file.read_text().replace("0 2 * * *", "0 4 * * *"))
    assert schedules(serve()[0]) == {"0 4 * * *": {}, "0 9 * * *": {"min_f1": 0.3}}


@pytest.mark.parametrize(
    ("labels", "found"), [(None, ["Ingrid Berg"]), (["person", "ship"], ["Ingrid Berg", "Beagle"])]
)
def test_a_trained_model_finds_its_strict_only_label_when_it_is_asked_for(labels, found):
    text = "Ingrid Berg loaded 7 crates aboard the Beagle before dawn."
    (spans,) = Anonymizer(AnonymizerConfig(detector="model", entity_labels=labels)).detect([text])
    assert [text[one.start : one.end] for one in spans] == found


def test_a_stopped_training_is_taken_up_by_its_recipe(stored):
    data = TrainingData(read_recipe(**RECIPE))
    progress = TrainingState(stored / "training/stopped", fingerprint(data, data.epoch(0))).progress
    assert (progress.step, progress.resumed, [epoch.f1 for epoch in progress.epochs]) == (9, 1, [1])


@pytest.mark.live
def test_a_stopped_training_ends_as_it_did_then(command, prefect_server, stored):
    ended = command("train", "--recipe", RECIPE["recipe"], "--base", RECIPE["base"], "--out", "training/stopped")
    assert ended.status == 0, ended.stderr
    released, today = (
        json.loads((stored / one / "training.json").read_bytes()) for one in ("model", "training/stopped")
    )
    del released["settings"]["base"]  # its folder had another name
    assert differences(released, today) == []


@pytest.mark.parametrize("example", EXAMPLES, ids=["run", "plug-ins", "json", "subflow"])
def test_a_program_from_the_manual_runs(example, stored, prefect_server):
    shutil.copytree(Path(__file__).parents[2] / "examples/data", stored / "examples/data")
    exec(compile(example, "manual.md", "exec"), {"__name__": "example"})
