import errno
import os

import pytest

from leakgauge.errors import SettingsError, describe
from leakgauge.storage.cache import Cache
from leakgauge.storage.files import private_folder, writing_to


def test_a_home_that_cannot_be_written_is_named_with_its_fix(own_home):
    own_home.write_text("")
    for write in (lambda: Cache.at().put("batches", "a", b""), lambda: private_folder(own_home / "history")):
        with pytest.raises(SettingsError, match="Set LEAKGAUGE_HOME") as raised:
            write()
        assert str(own_home) in describe(raised.value)


def test_a_read_only_folder_is_named_though_it_exists(own_home):
    subfolder = Cache.at().subfolder("batches")
    subfolder.chmod(0o500)
    if os.access(subfolder, os.W_OK):
        pytest.skip("permissions do not bind this user")
    with pytest.raises(SettingsError, match=r"batches cannot be written: .*LEAKGAUGE_HOME"):
        Cache.at().subfolder("batches")


def test_a_cache_folder_of_the_users_own_names_its_setting(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(SettingsError, match="Set cache_dir"):
        Cache.at(tmp_path / "file").put("batches", "a", b"")


def test_an_error_that_may_pass_stays_one_to_retry(tmp_path):
    with pytest.raises(OSError, match="stale") as raised, writing_to(tmp_path):
        raise OSError(errno.ESTALE, "stale")
    assert raised.value.errno == errno.ESTALE
