import pickle

import pytest

from leakgauge import Anonymizer, AnonymizerConfig, SettingsError
from leakgauge.plugins import DetectorPlugin
from support.jobs import metrics_of, records_of, write_records
from support.plugins import PluginPackage

TEXT = "ORD-48213 was paid by nora@example.org from account 7731905."


@pytest.fixture
def package(tmp_path, monkeypatch, own_home):
    package = PluginPackage(tmp_path / "site-packages")
    package.install()
    monkeypatch.syspath_prepend(package.folder)
    return package


def test_a_flow_runs_installed_plugins_and_caches_them_by_version(package, command, prefect_server, tmp_path, out):
    data = write_records(tmp_path / "data.jsonl", [TEXT])

    def run():
        assert command("run", data, "--out", out, "--detector", "orders", "--judge", "numbers").status == 0
        return package.take_calls(), metrics_of(out)["hashes"]["judge"]

    called, first_judge = run()
    assert called == {"detector", "judge"}
    (record,) = records_of(out)
    assert record["anonymized_text"] == TEXT.replace("ORD-48213", "[REDACTED_CUSTOMER_ID]")
    assert [leak["value"] for leak in record["leaked_entities"]] == ["7731905"]
    assert metrics_of(out)["setup"]["judges"] == ["plug-in numbers 1"]

    package.install(detector_version="2")
    assert run() == ({"detector"}, first_judge)

    package.install(detector_version="2", judge_version="2")
    called, judge = run()
    assert called == {"judge"}
    assert judge != first_judge


def test_the_api_takes_the_same_names(package):
    anonymizer = Anonymizer(AnonymizerConfig(detector="orders", judge="numbers"))
    assert anonymizer.evaluate(anonymizer.run([TEXT])).metrics["verified_coverage"] == 0.5


def test_an_unknown_judge_is_refused_with_the_installed_ones(package, command, out):
    ended = command("run", "sample", "--out", out, "--judge", "number")
    assert ended.status == 2
    assert "auto, embedded, llm, both, numbers" in ended.stderr


def test_a_plugin_that_cannot_be_imported_says_what_is_missing(package):
    with pytest.raises(SettingsError, match=r"'broken' could not be loaded.*that_is_missing"):
        Anonymizer(AnonymizerConfig(detector="broken")).run([TEXT])


def test_a_worker_refuses_another_version_than_the_flows(package):
    sent = pickle.dumps(DetectorPlugin.installed("orders"))
    assert pickle.loads(sent).detect([TEXT])[0][0].end == 9
    package.install(detector_version="2")
    with pytest.raises(SettingsError, match="has version 2"):
        pickle.loads(sent)
