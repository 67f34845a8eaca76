"""A series that an earlier release began goes on where it was."""

import shutil
from pathlib import Path

from support.nights import kinds, night

STATE = Path(__file__).with_name("6211414") / "series"


def test_a_state_of_version_1_keeps_its_rows_and_numbers_on(own_home, tmp_path, out, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", "a passphrase that protects nothing")
    shutil.copytree(STATE, own_home / "series")
    (inbox := tmp_path / "inbox").mkdir()
    for name, text in {"0.txt": "New.\n", "a.txt": "Mail nora@example.org.\n", "b.txt": "Zorvath called.\n"}.items():
        (inbox / name).write_text(text)
    assert kinds(night(inbox, out, series="notes")) == {"new": 1, "unchanged": 2}
    assert [file.name for file in (out / "anonymized").iterdir()] == ["000003.txt"]
    assert night(inbox, out, series="notes").has_nothing_new
