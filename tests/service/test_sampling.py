import json
import random
import shutil
from datetime import date, timedelta
from pathlib import Path

import leakgauge.deployments
from leakgauge.flows.definitions import build_deployments, read_definitions
from leakgauge.flows.evaluate import evaluate
from leakgauge.service.counters import Counters
from leakgauge.service.sampling import Sampler
from leakgauge.settings import AnonymizerConfig, load_settings
from leakgauge.storage.files import home
from support.jobs import read_lines
from support.service import running_service


def send(folder, texts, settings=None, share=1):
    with running_service(settings, sample_to=folder, sample_share=share) as client:
        assert all(client.post("/mask", json={"text": text}).is_success for text in texts)


def kept(folder):
    return sorted(line["text"] for file in folder.glob("*.jsonl") for line in read_lines(file))


def shipped(out):
    definitions = read_definitions(Path(leakgauge.deployments.__file__).parent)
    return {one.name: one for one in build_deployments(definitions, out)}


def test_copies_share_a_folder_that_only_the_owner_can_read(tmp_path):
    send(folder := tmp_path / "kept", ["one\nline", " "])
    send(folder, ["two"])
    assert kept(folder) == ["one\nline", "two"]
    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())} == {0}


def test_only_a_share_is_kept(tmp_path):
    random.seed(1)
    send(tmp_path, [f"text {number}" for number in range(100)], share=0.2)
    assert 5 < len(kept(tmp_path)) < 40


def test_a_text_that_comes_with_every_request_is_kept_once(tmp_path):
    send(tmp_path, ["rules", "one", "rules", "two", "rules"])
    assert kept(tmp_path) == ["one", "rules", "two"]


def test_old_days_are_deleted_and_other_files_stay(tmp_path):
    for age in (6, 7, 30):
        name = f"sample-v1-{date.today() - timedelta(age)}-235959-{'0' * 32}.jsonl"
        (tmp_path / name).write_text(json.dumps({"text": f"{age} days"}))
    (tmp_path / "2001-01-01.jsonl").write_text(json.dumps({"text": "not ours"}))
    send(tmp_path, [])
    assert kept(tmp_path) == ["6 days", "not ours"]


def test_a_sample_that_cannot_be_written_is_logged_and_masking_goes_on(tmp_path, caplog):
    with running_service(sample_to=(folder := tmp_path / "kept"), sample_share=1) as client:
        shutil.rmtree(folder)
        folder.touch()
        assert client.post("/mask", json={"text": "hello"}).is_success
    assert "a file is in its way" in caplog.text


def test_the_folder_holds_the_settings_with_which_the_service_masks(tmp_path):
    settings = {
        "detector": "rules",
        "policy": "direct",
        "strategy": "placeholder",
        "label_strategies": {"email": "hash"},
        "allow": ["Acme", {"pattern": r"T-\d+"}],
        "deny": {"person": ["Zoë"]},
        "patterns": {"ticket": r"Q\d{4}"},
    }
    send(tmp_path, [], settings)
    saved, given = load_settings(tmp_path / ".settings.json"), AnonymizerConfig(**settings)
    assert {name: getattr(saved, name) for name in settings} == {name: getattr(given, name) for name in settings}


def test_the_settings_name_folders_so_that_a_run_elsewhere_finds_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("model", "reviewed"):
        Path(name).mkdir()
    Sampler(Path("kept"), 1, 7, Counters()).save_settings(AnonymizerConfig(detector="model", corrections="reviewed"))
    saved = load_settings("kept/.settings.json")
    assert (saved.detector, saved.corrections) == (str(tmp_path / "model"), (str(tmp_path / "reviewed"),))


def test_the_nightly_deployment_is_not_served_without_the_folder(own_home, out):
    assert "live-sample" not in shipped(out)


def test_the_nightly_deployment_evaluates_the_sample_and_keeps_no_expired_text(own_home, out, prefect_server):
    for night in ("first", "second"):
        shutil.rmtree(home() / "live-sample", ignore_errors=True)
        send(home() / "live-sample", [f"Write to {night}{number}@example.org" for number in range(5)])
        metrics = evaluate(**shipped(out)["live-sample"].parameters)
        assert metrics["gates"]["passed"] is not False
    published = b"".join(file.read_bytes() for file in out.rglob("*") if file.is_file())
    assert b"second1@example.org" in published
    assert b"first1@example.org" not in published
