import pytest

from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """The records of a file with this name and content."""

    def records(name, content, **settings):
        return list(open_source(save(name, content), InputSettings(**settings)).records())

    return records


@pytest.fixture
def pairs(read):
    """The id and text of each record, or its error."""
    return lambda *file, **settings: [one.error or (one.id, one.text) for one in read(*file, **settings)]
