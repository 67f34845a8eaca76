import json
import subprocess
import sys

import typer
from typer.testing import CliRunner

from leakgauge.cli.shared import with_setting_flags
from leakgauge.flows.parameters import PRIVATE_SETTINGS, with_setting_parameters
from leakgauge.model.settings import offered_settings
from leakgauge.settings import RunSettings

# The commands and flows read the settings' fields when they are imported, so this needs a process of its own.
WITH_A_NEW_FIELD = """
import inspect, json
from typing import Annotated
from pydantic import Field
from typer.testing import CliRunner
from leakgauge import settings
from leakgauge.model.settings import Option

class Extended(settings.RunSettings):
    patience: Annotated[int, Option("Running", commands=("run",), form_title="Patience")] = Field(
        3, ge=1, description="Tries."
    )

settings.RunSettings = Extended
from leakgauge.cli import app
from leakgauge.flows import audit, evaluate, parameters

@parameters.with_setting_parameters("run")
def read(*, settings):
    return settings.patience

print(json.dumps({
    "help": {name: CliRunner().invoke(app, [name, "--help"]).output for name in ("run", "audit")},
    "form": evaluate.evaluate.parameters.properties["patience"],
    "kind": inspect.signature(evaluate.evaluate.fn).parameters["patience"].kind.name,
    "audit": list(audit.audit.parameters.properties),
    "values": [read(), read(patience=7)],
}))
"""


def test_one_new_field_gives_a_flag_and_a_flow_parameter():
    seen = json.loads(subprocess.run([sys.executable, "-c", WITH_A_NEW_FIELD], capture_output=True, check=True).stdout)
    assert "patience" in seen["help"]["run"]
    assert "Tries." in seen["help"]["run"]
    assert (seen["form"]["title"], seen["form"]["description"]) == ("Patience", "Running: Tries.")
    assert seen["form"]["anyOf"][0] == {"title": "Set", "type": "integer", "minimum": 1}
    assert seen["kind"] == "KEYWORD_ONLY"
    assert seen["values"] == [3, 7]
    assert "patience" not in seen["help"]["audit"]
    assert "patience" not in seen["audit"]


def test_flow_parameters_override_more_settings_which_override_the_file(tmp_path):
    @with_setting_parameters("run")
    def read(*, settings):
        return settings.id_column, settings.series, settings.batch_size

    file = tmp_path / "settings.yaml"
    file.write_text("id_column: file\nseries: file\nbatch_size: 5\n")
    more = {"id_column": "more", "Series": "more"}
    assert read(config=str(file), id_column="own", more_settings=more) == ("own", "more", 5)


def test_a_command_receives_only_the_flags_that_were_given():
    app, received = typer.Typer(), {}

    @app.command()
    @with_setting_flags
    def run(**given):
        received.update(given)

    CliRunner().invoke(app, ["--keep", "a", "--keep", "b", "--no-repair", "--min-f1", "0", "--labels", "person,email"])
    assert received == {"keep": ["a", "b"], "repair": False, "min_f1": 0.0, "labels": "person,email"}


def test_no_option_holds_values_from_the_data():
    assert not {setting.name for setting in offered_settings(RunSettings)} & set(PRIVATE_SETTINGS)


def test_the_command_starts_without_the_heavy_libraries():
    heavy = {"cryptography", "faker", "numpy", "pandas", "phonenumbers", "prefect"}
    code = f"import sys, leakgauge.cli; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split() == []
