"""Prefect's patch releases differ in what `serve` relies on: on 3.9.0 it does not stop cleanly."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_oldest_prefect_that_we_allow_is_the_one_that_we_test():
    tested = re.search(r"^prefect==(\S+)", (ROOT / "requirements.lock").read_text(), re.MULTILINE)[1]
    assert f'"prefect>={tested},' in (ROOT / "pyproject.toml").read_text()
