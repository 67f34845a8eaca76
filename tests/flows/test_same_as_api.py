"""The flow and the Python API run one DAG."""

import json

import pytest

from leakgauge import Anonymizer
from leakgauge.sample import SAMPLE
from leakgauge.settings import load_settings
from support.jobs import metrics_of, records_of, write_settings

# The bundled model is the one classifier that needs no download.
SETTINGS = {"embedded_judge_model": "default", "batch_size": 16}


@pytest.mark.parametrize("settings", [{}, {"strategy": "substitute", "repair": True, "labels": ["person", "email"]}])
def test_they_give_equal_records_and_figures(settings, command, prefect_server, own_home, tmp_path, out):
    detector = "default" if settings else "rules"
    config = write_settings(tmp_path / "settings.yaml", **SETTINGS, **settings, detector=detector)
    assert command("run", SAMPLE, "--out", out, "--config", config).status == 0

    anonymizer = Anonymizer(load_settings(config))
    result = anonymizer.evaluate(anonymizer.run(SAMPLE))

    rows = result.dataframe.astype(object).where(result.dataframe.notna(), None).to_dict("records")
    assert rows == records_of(out)
    figures = json.loads(json.dumps(result.metrics))
    assert figures["scores"]["micro"]["f1"] > 0
    assert figures == {name: metrics_of(out)[name] for name in figures}
