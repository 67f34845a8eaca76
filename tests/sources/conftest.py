import pytest

from support.nights import Sqlite


@pytest.fixture(autouse=True)
def _own_home(own_home):
    """Each test has a series of its own."""


@pytest.fixture
def sql(tmp_path, monkeypatch):
    """A database whose address is in DB, with three tickets."""
    sql = Sqlite(tmp_path / "support.db")
    monkeypatch.setenv("DB", f"sqlite:///{sql.path}")
    sql("CREATE TABLE tickets (id INTEGER PRIMARY KEY, text TEXT, updated INTEGER)")
    for number in (1, 2, 3):
        sql("INSERT INTO tickets VALUES (?, ?, ?)", number, f"Mail user{number}@example.org, please.", number * 10)
    return sql
