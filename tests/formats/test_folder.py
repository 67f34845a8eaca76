import errno

import pytest

from leakgauge import InputError
from leakgauge.storage.run_folder import run_folder


def publish(out, **files):
    with run_folder(out, []) as staging:
        for name, text in files.items():
            (staging / name).write_text(text)


def visible(out):
    return sorted(path.name for path in out.iterdir() if not path.name.startswith("."))


def test_a_rerun_replaces_its_own_files_and_leaves_the_users(out):
    publish(out, old="1", both="1")
    (out / "notes").write_text("mine")
    publish(out, both="2")
    assert visible(out) == ["both", "notes", "private"]
    assert (out / "both").read_text() == "2"


def test_a_file_that_the_user_added_is_never_overwritten(out):
    publish(out, old="1")
    (out / "new").write_text("mine")
    with pytest.raises(InputError):
        publish(out, new="2")
    assert ((out / "new").read_text(), (out / "old").read_text()) == ("mine", "1")


def test_a_full_disk_leaves_the_earlier_results_whole(out):
    def fill_the_disk():
        with run_folder(out, []) as staging:
            (staging / "result").write_text("half")
            raise OSError(errno.ENOSPC, "full")

    publish(out, result="whole")
    with pytest.raises(OSError, match="full"):
        fill_the_disk()
    assert [path.read_text() for path in out.rglob("result")] == ["whole"]


def test_an_input_reached_through_a_link_is_not_overwritten(out, tmp_path):
    publish(out, result="whole")
    (tmp_path / "link").symlink_to(out / "result")
    with pytest.raises(InputError, match="holds the input"), run_folder(out, [tmp_path / "link"]):
        pass
