import shutil

import pytest

from support.reviews import NAME, TEXTS, publish


@pytest.fixture(scope="session")
def _published(tmp_path_factory):
    sentence = "Entry {} was sent to clerk{}@example.org, who filed it with all of the others on that same day. "
    long = ["".join(sentence.format(n, n) for n in range(first, first + 30)) for first in range(0, 600, 30)]
    folder = tmp_path_factory.mktemp("published")
    publish(TEXTS, folder / "small")
    publish(
        [text.replace("0 was sent to", f"0 was sent by {NAME} to") for text in long], folder / "large", min_hidden=0.6
    )
    return folder


@pytest.fixture
def small(_published, tmp_path, own_home):
    """Four passages."""
    return shutil.copytree(_published / "small", tmp_path / "small")


@pytest.fixture
def large(_published, tmp_path, own_home):
    """Some 250 passages, with 600 masks and 60 leaks."""
    return shutil.copytree(_published / "large", tmp_path / "large")
