"""Tables and queries, on SQLite. The live tests use PostgreSQL."""

import socket
import sys

import pytest

from leakgauge.errors import InputError, UsageError
from support.jobs import read_lines
from support.nights import KilledError, due, kinds, night, planned, run

DB = {"database_env": "DB"}
TO_TABLE = DB | {"out_table": "clean"}


def test_the_table_keeps_types_and_a_second_run_replaces_its_rows(sql, out, own_home):
    sql("CREATE TABLE notes (id TEXT, text BLOB, day DATE, scan BLOB, amount REAL, owner TEXT)")
    sql("INSERT INTO notes VALUES ('007', ?, 'someday', ?, 1.5, 'Nora')", b"Mail a@example.org.", b"\x00\xff")
    sql("INSERT INTO notes (id, text) VALUES ('008', ?)", b"\xff b@example.org")
    for _ in range(2):
        metrics = run("sql:notes", out, **TO_TABLE, keep=["day", "scan", "amount"])
    assert sql("SELECT * FROM clean") == [
        ("007", "Mail [REDACTED_EMAIL].", "someday", b"\x00\xff", 1.5),
        ("008", None, None, None, None),
    ]
    assert [row[2] for row in sql("PRAGMA table_info(clean)")] == ["TEXT", "TEXT", "DATE", "BLOB", "REAL"]
    assert (metrics.run.series, metrics.records.failed) == ("notes", 1)
    assert not list(own_home.glob("scratch/*/"))


@pytest.mark.parametrize("query", ["SELECT * FROM tickets; -- all", "SELECT text FROM tickets WHERE text != ':a;%'"])
def test_the_table_follows_the_source_with_or_without_ids(sql, out, tmp_path, query):
    (tmp_path / "query.sql").write_text(query)
    settings = TO_TABLE | {"query_file": str(tmp_path / "query.sql")}
    night("sql:", out, **settings)
    sql("DELETE FROM tickets WHERE id = 1")
    sql("UPDATE tickets SET text = 'Changed.' WHERE id = 2")
    night("sql:", out, **settings)
    assert sql("SELECT text FROM clean ORDER BY 1") == [("Changed.",), ("Mail [REDACTED_EMAIL], please.",)]
    assert [line["text"] for line in read_lines(out / "anonymized.jsonl")] == ["Changed."]


def test_what_a_killed_night_wrote_is_undone_when_the_source_goes_back(sql, out):
    night("sql:tickets", out, **TO_TABLE)
    before = sql("SELECT * FROM clean ORDER BY id")
    sql("ALTER TABLE tickets RENAME TO original")
    sql("CREATE TABLE tickets AS SELECT * FROM original WHERE id = 1 UNION VALUES (2, 'Changed.', 0), (4, 'New.', 0)")
    with pytest.raises(KilledError):
        night("sql:tickets", out, **TO_TABLE, killed_after="table")
    sql("DROP TABLE tickets")
    sql("ALTER TABLE original RENAME TO tickets")
    night("sql:tickets", out, **TO_TABLE)
    assert sql("SELECT * FROM clean ORDER BY id") == before

    sql("DROP TABLE clean")
    assert len(due("sql:tickets", out, **TO_TABLE)) == 3


def test_a_table_that_has_lost_rows_is_filled_again(sql, out):
    night("sql:tickets", out, **TO_TABLE)
    assert due("sql:tickets", out, **TO_TABLE) == []
    sql("DELETE FROM clean WHERE id = 2")
    assert due("sql:tickets", out, **TO_TABLE) == ["1", "2", "3"]


def test_columns_of_mixed_types_keep_their_values_and_a_broken_text_fails_alone(sql, out):
    sql("CREATE TABLE loose (id, text TEXT, extra)")
    sql("INSERT INTO loose VALUES (1, 'Hi.', x'00ff'), ('007', 'Hi.', 'word'), (3, CAST(x'ff' AS TEXT), 3)")
    night("sql:loose", out, **TO_TABLE, keep="extra")
    assert sql("SELECT * FROM clean") == [(1, "Hi.", "AP8="), ("007", "Hi.", "word"), (3, None, 3)]
    assert due("sql:loose", out, **TO_TABLE, keep="extra") == ["3"]
    with planned("sql:loose", out, **DB, whole_record=True, keep="extra") as plan:
        assert [bool(record.error) for record in plan.records()] == [False, False, True]


def test_a_failed_write_or_gate_leaves_the_table_as_it_was(sql, out):
    sql("CREATE TABLE clean (id INTEGER CHECK (id < 4), text TEXT)")
    run("sql:tickets", out, **TO_TABLE)
    before = sql("SELECT * FROM clean")
    sql("INSERT INTO tickets VALUES (4, 'Nora wrote.', 0)")
    assert run("sql:tickets", out, **TO_TABLE, min_f1=1).gates.failed
    with pytest.raises(InputError, match="breaks a constraint"):
        run("sql:tickets", out, **TO_TABLE)
    assert sql("SELECT * FROM clean") == before


def test_a_cursor_spares_settled_rows_and_misses_neither_ties_nor_late_ones(sql, out):
    settings = DB | {"cursor_column": "updated"}
    sql("INSERT INTO tickets VALUES (4, 'Undated.', NULL), (5, 'Old.', 1)")
    night("sql:tickets", out, **settings)
    sql("INSERT INTO tickets VALUES (6, 'A tie.', 30), (7, 'Late.', 5)")
    sql("UPDATE tickets SET text = 'Changed within the tick.' WHERE id IN (3, 4)")
    sql("UPDATE tickets SET updated = 21 WHERE id = 2")
    sql("DELETE FROM tickets WHERE id = 5")
    with planned("sql:tickets", out, incremental=True, **settings) as plan:
        assert [record.id for record in plan.source.records()] == ["2", "3", "4", "6", "7"]
    assert kinds(night("sql:tickets", out, **settings)) == {"new": 2, "changed": 2, "unchanged": 2, "deleted": 1}
    assert due("sql:tickets", out, **settings) == []


@pytest.mark.parametrize(
    ("given", "settings", "message"),
    [
        ("sql:tickets", {}, "--database-env"),
        ("sql:tickets", {"database_env": "UNSET"}, "UNSET is not set"),
        ("sql:absent", DB, "no such table"),
        ("sql:tickets", DB | {"text_column": "body"}, "^sql:tickets has no column 'body'"),
        ("sql:tickets", DB | {"incremental": True, "cursor_column": "x"}, "--cursor-column"),
        ("sql:tickets", DB | {"out_table": "main.TICKETS"}, "is the source"),
        ("sql:", DB | {"out_table": "tickets", "query_file": "SELECT * FROM tickets"}, "is the source"),
        ("sql:twins", DB | {"out_table": "tickets"}, "is the source"),
        ("sql:", DB | {"out_table": "tickets", "query_file": "SELECT 'Hi.' AS text"}, "leakgauge did not write"),
        ("sql:twins", TO_TABLE | {"incremental": True}, "name a unique column"),
        ("sql:tickets", TO_TABLE | {"strategy": "annotate"}, "keeps the values"),
        ("sql:", DB | {"query_file": "DELETE FROM tickets"}, "not one valid SELECT"),
        ("sql:", DB | {"query_file": "SELECT 1; DELETE FROM tickets"}, "exactly one SELECT"),
        ("sqlite:///support.db", DB, "--database-env"),
        ("sql:SELECT * FROM tickets", DB, "--query-file"),
        ("sample", TO_TABLE, "need a database"),
    ],
)
def test_a_wrong_request_is_refused_before_any_work(sql, out, tmp_path, given, settings, message):
    sql("CREATE VIEW twins AS SELECT 1 AS id, text FROM tickets")
    if query := settings.get("query_file"):
        (tmp_path / "query.sql").write_text(query)
        settings = settings | {"query_file": str(tmp_path / "query.sql")}
    with pytest.raises(UsageError, match=message), planned(given, out, **settings):
        pass
    assert sql("SELECT count(*) FROM tickets") == [(3,)]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("host=Hunter2", "not an SQLAlchemy URL"),
        ("postgresql://ann:x@127.0.0.1:Hunter2/db", "not an SQLAlchemy URL"),
        ("sqlite:///Hunter2.db", "no SQLite file"),
        ("postgresql://ann:Hunter2@127.0.0.1/db", r"install leakgauge\[postgres\]"),
    ],
)
def test_an_unusable_address_is_never_quoted(out, monkeypatch, address, message):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.setenv("DB", address)
    with pytest.raises(UsageError, match=message) as raised:
        run("sql:tickets", out, **DB)
    assert "Hunter" not in str(raised.value)
    assert raised.value.__context__ is None


def test_a_null_text_stays_null_and_an_empty_one_empty(sql, out, command):
    sql("CREATE TABLE notes (id INTEGER, title TEXT, text TEXT)")
    sql("INSERT INTO notes VALUES (1, NULL, 'Mail a@example.org.'), (2, '', NULL), (3, NULL, NULL)")
    metrics = run("sql:notes", out, **TO_TABLE, text_column=["title", "text"])
    expected = [(1, None, "Mail [REDACTED_EMAIL]."), (2, "", None), (3, None, None)]
    assert (sql("SELECT * FROM clean"), metrics.records.failed) == (expected, 0)
    assert command("review", out, "--apply").status == 0
    assert [tuple(line.values()) for line in read_lines(out / "anonymized.jsonl")] == expected


@pytest.mark.parametrize("scheme", ["mysql", "mariadb+pymysql", "mssql+pyodbc", "oracle", "postgresql+psycopg2"])
def test_no_table_is_written_through_an_untested_database_or_driver(out, monkeypatch, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DB", f"{scheme}://ann:Hunter2@127.0.0.1:{closed.getsockname()[1]}/db")
        with pytest.raises(UsageError, match="--out-table writes only to PostgreSQL") as raised:
            run("sql:tickets", out, **TO_TABLE)
    assert "Hunter" not in str(raised.value)


def test_an_emptied_source_does_not_empty_the_table(sql, out):
    night("sql:tickets", out, **TO_TABLE)
    sql("DELETE FROM tickets")
    with pytest.raises(InputError, match="clean would shrink from 3 rows to 0"):
        night("sql:tickets", out, **TO_TABLE)
    assert sql("SELECT count(*) FROM clean") == [(3,)]
    sql("DELETE FROM clean")
    assert night("sql:tickets", out, **TO_TABLE).has_nothing_new
