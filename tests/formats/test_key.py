from concurrent.futures import ThreadPoolExecutor

import pytest

from leakgauge.errors import SettingsError
from leakgauge.storage.key import derive_key, key_fingerprint, key_from_secret, load_key
from support.replacing import KEY, OTHER_KEY


@pytest.fixture(autouse=True)
def key_file(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("LEAKGAUGE_KEY", raising=False)
    return tmp_path / "home" / "key"


def test_racing_first_runs_agree_on_one_owner_only_key(key_file):
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: load_key(), range(6)))) == 1
    assert key_file.stat().st_mode & 0o777 == 0o600
    assert key_file.parent.stat().st_mode & 0o777 == 0o700


def test_the_key_files_line_works_as_a_secret_elsewhere(key_file):
    assert load_key() == key_from_secret(key_file.read_text())


def test_the_environment_comes_first_and_leaves_no_file(key_file, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", "correct horse battery")
    assert load_key() == key_from_secret("correct horse battery")
    assert not key_file.exists()


@pytest.mark.parametrize("secret", ["", "hunter2"])
def test_a_short_secret_is_refused_rather_than_passed_over(secret, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", secret)
    with pytest.raises(SettingsError, match="at least 16"):
        load_key()


def test_a_damaged_key_file_is_never_replaced(key_file):
    load_key()
    key_file.write_text("leakgauge-key-v1:abc")
    with pytest.raises(SettingsError, match="damaged"):
        load_key()
    assert key_file.read_text() == "leakgauge-key-v1:abc"


def test_derived_keys_and_fingerprints_all_differ():
    assert len({KEY, derive_key(KEY, "a"), derive_key(KEY, "b"), derive_key(OTHER_KEY, "a")}) == 4
    assert key_fingerprint(KEY) != key_fingerprint(OTHER_KEY)
    assert key_fingerprint(KEY) not in KEY.hex()
