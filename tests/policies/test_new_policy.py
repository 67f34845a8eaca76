import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import leakgauge

ENTRY = """
    Policy(
        "contacts",
        help="all but dates",
        looks_for="Everything but dates",
        keeps=frozenset(["date"]),
        strategy="placeholder",
        listing_rules="Dates do not count{unless}.",
    ),"""
SCRIPT = """
import json, sys
from typer.testing import CliRunner
from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.cli import app
from leakgauge.llm.lister import ListerPrompt
from leakgauge.report.sentences import looked_for
from support.reports import clean
from support.runs import run_of

config = AnonymizerConfig(policy="contacts", detector="rules")
result = Anonymizer(config).run(["Write to nora@example.org by 3 May 2021."])
print(json.dumps({
    "text": result.dataframe["anonymized_text"][0],
    "verdict": looked_for(run_of([clean(1)], setup={"policy": "contacts"}).metrics),
    "prompt": ListerPrompt(config.scope, None, strict=False).instructions(),
    "help": CliRunner().invoke(app, ["run", "--help"]).output,
}))
"""


def test_one_entry_in_one_file_adds_a_policy(tmp_path):
    package = tmp_path / "leakgauge"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(leakgauge.__file__).parent, package, copy_function=os.symlink, ignore=ignore)
    table = package / "model/policies.py"
    source = table.read_text(encoding="utf-8")
    table.unlink()  # a link to the real file
    table.write_text(source.replace("\n_POLICIES = (", f"\n_POLICIES = ({ENTRY}"), encoding="utf-8")

    folders = os.pathsep.join(map(str, (tmp_path, Path(__file__).parents[1])))
    environment = os.environ | {"PYTHONPATH": folders, "COLUMNS": "400"}
    seen = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, cwd=tmp_path))

    assert seen["text"] == "Write to [EMAIL_1] by 3 May 2021."
    assert "Everything but dates (policy `contacts`)." in seen["verdict"]
    assert "Dates do not count." in seen["prompt"]
    assert "all but dates" in seen["help"]
