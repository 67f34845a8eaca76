import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import leakgauge

ESPERANTO = {
    "profile.yaml": """
name: Esperanto
supported: true
frequent_words: kaj estas mi ŝi ĉe kun ekde loĝas
""",
    "words.yaml": """
titles: {sinjorino: [announces_name, courtesy]}
months: [januaro februaro marto aprilo majo junio julio aŭgusto septembro oktobro novembro decembro]
day_suffixes: -a
day_month_links: el
local_street_types: strato
years_of_age: jarojn
before_years_of_age: havas
cues: {customer_id: {anywhere: klientnumero}}
""",
}
TEXT = "Sinjorino Zamen havas 41 jarojn kaj loĝas ĉe Strato Verda 5 ekde 3-a el majo 2021, kun klientnumero 88A-4412."
SCRIPT = """
import json, sys
from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.text.languages.identify import SUPPORTED, identify_language

text = sys.argv[1]
configs = [AnonymizerConfig(detector="rules", strategy=one) for one in ("generalize", "substitute")]
written = [Anonymizer(config).run([text]).dataframe["anonymized_text"][0] for config in configs]
print(json.dumps([identify_language(text), SUPPORTED, *written]))
"""


def test_one_folder_of_data_adds_a_language(tmp_path):
    package = tmp_path / "leakgauge"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(leakgauge.__file__).parent, package, copy_function=os.symlink, ignore=ignore)
    (folder := package / "text/languages/eo").mkdir()
    for name, content in ESPERANTO.items():
        (folder / name).write_text(content, encoding="utf-8")

    environment = os.environ | {"PYTHONPATH": str(tmp_path), "LEAKGAUGE_KEY": "a passphrase that protects nothing"}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, TEXT], env=environment, cwd=tmp_path)
    language, supported, generalized, substituted = json.loads(output)

    assert language == "eo"
    assert "eo" in supported
    assert generalized == (
        "Sinjorino [REDACTED_PERSON] havas 40-49 jarojn kaj loĝas ĉe [REDACTED_STREET_ADDRESS] ekde 2021, "
        "kun klientnumero [REDACTED_CUSTOMER_ID]."
    )
    month = substituted.partition(" el ")[2].split()[0]
    assert month != "majo"
    assert f" {month} " in ESPERANTO["words.yaml"].replace("[", " ").replace("]", " ")
