"""Nights against a real PostgreSQL."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from leakgauge.errors import InputError, SettingsError, TransientError, UsageError
from support.jobs import metrics_of, write_settings
from support.nights import due, kinds, night, published_ids, run
from support.reviews import NAME, review
from support.servers import PASSWORD, Postgres, running
from support.stored import shared_contents, wait_until_prefect_has_stored, with_decoded
from support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.live

TO_TABLE = {"database_env": "DB", "out_table": "clean"}
NIGHTLY = TO_TABLE | {"series": "s", "cursor_column": "updated"}


@pytest.fixture(scope="module")
def server():
    with running(Postgres) as server:
        yield server


@pytest.fixture
def sql(server, own_home):
    server("""DROP SCHEMA public CASCADE; CREATE SCHEMA public;
        CREATE TABLE tickets (id int PRIMARY KEY, text text, updated timestamptz DEFAULT now());
        INSERT INTO tickets SELECT n, 'Mail user' || n || '@example.org.', '2026-01-01'::date + n
        FROM generate_series(1, 5) AS n""")
    return server


@pytest.fixture
def arguments(llm, prefect_server, tmp_path, out):
    config = write_settings(tmp_path / "settings.yaml", **llm.settings() | NIGHTLY)
    return ["run", "sql:tickets", "--out", str(out), "--incremental", "--config", str(config)]


@contextmanager
def stalling_inserts(sql):
    """The second row that goes into `clean` waits. Yields a function that waits for that."""
    sql("""CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
           AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
           CREATE TRIGGER stall BEFORE INSERT ON clean FOR EACH ROW WHEN (NEW.id = 6) EXECUTE FUNCTION stall()""")
    with holding_the_lock(sql) as wait:
        yield wait


@contextmanager
def holding_the_lock(sql):
    holder = sql.connect(autocommit=True)
    holder.execute("SELECT pg_advisory_lock(7)")
    try:
        yield lambda: eventually(lambda: sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
    finally:
        holder.close()


def change_rows(sql):
    sql("""INSERT INTO tickets VALUES (6, 'New, from six@example.org.');
        UPDATE tickets SET text = 'Changed, by two@example.org.', updated = now() WHERE id = 2;
        DELETE FROM tickets WHERE id = 3""")


def assert_changes_arrived(sql, out):
    assert kinds(metrics_of(out)) == {"new": 1, "changed": 1, "unchanged": 3, "deleted": 1}
    assert published_ids(out) == [2, 6]
    texts = dict(rows := sql("SELECT id, text FROM clean ORDER BY id"))
    assert [row[0] for row in rows] == [1, 2, 4, 5, 6]
    assert (texts[1], texts[2]) == ("Mail [REDACTED_EMAIL].", "Changed, by [REDACTED_EMAIL].")


def test_a_first_a_changed_and_an_empty_night(sql, command, arguments, out, own_home):
    assert command(*arguments).status == 0
    assert published_ids(out) == [1, 2, 3, 4, 5]
    change_rows(sql)
    source = sql("SELECT xmin::text, * FROM tickets ORDER BY id")
    assert command(*arguments).status == 0
    assert_changes_arrived(sql, out)

    table = sql("SELECT xmin::text, * FROM clean ORDER BY id")
    empty = command(*arguments, "--min-hidden", 1)
    assert (empty.status, empty.stdout.splitlines()[0], published_ids(out)) == (0, "Nothing new.", [])
    assert sql("SELECT xmin::text, * FROM clean ORDER BY id") == table
    assert sql("SELECT xmin::text, * FROM tickets ORDER BY id") == source

    wait_until_prefect_has_stored("publish")
    stored = [*shared_contents(out, own_home).values(), *(path.read_bytes() for path in own_home.glob("series/*"))]
    secrets = (PASSWORD.encode(), f"127.0.0.1:{sql.port}".encode(), b"two@example.org")
    assert not [one for content in stored for text in with_decoded(content) for one in secrets if one in text]


def test_a_night_that_is_killed_while_it_writes_the_table_loses_and_repeats_nothing(
    sql, command, arguments, out, own_home
):
    night("sql:tickets", out, **NIGHTLY)
    before = sql("SELECT * FROM clean ORDER BY id")
    change_rows(sql)
    with stalling_inserts(sql) as wait:
        process = subprocess.Popen([sys.executable, "-m", "leakgauge", *arguments])
        try:
            wait()
            assert list(own_home.glob("scratch/*/data/rows.jsonl"))
            assert "under way" in command(*arguments).stderr
        finally:
            process.kill()
            process.wait(PATIENCE)
    eventually(lambda: not list(own_home.glob("scratch/*/data")))
    assert sql("SELECT * FROM clean ORDER BY id") == before

    night("sql:tickets", out, **NIGHTLY)
    assert_changes_arrived(sql, out)


def test_a_server_that_goes_away_during_the_write_costs_nothing(sql, out, caplog):
    night("sql:tickets", out, **NIGHTLY)
    change_rows(sql)
    with ThreadPoolExecutor() as pool, stalling_inserts(sql) as wait:
        ending = pool.submit(night, "sql:tickets", out, **NIGHTLY)
        wait()
        sql.stop()
    try:
        with pytest.raises(TransientError, match="connection was lost"):
            ending.result()
        with pytest.raises(TransientError, match="cannot be reached"):
            night("sql:tickets", out, **NIGHTLY)
    finally:
        sql.start()
    assert str(sql.port) not in caplog.text
    assert published_ids(out) == [1, 2, 3, 4, 5]
    night("sql:tickets", out, **NIGHTLY)
    assert_changes_arrived(sql, out)


def test_a_server_that_goes_away_during_the_read_publishes_nothing(sql, command, arguments, out, own_home):
    sql("""INSERT INTO tickets SELECT n, 'Hello.' FROM generate_series(6, 2000) AS n;
        CREATE VIEW slow AS SELECT id, updated, text || CASE WHEN id = 1500
        THEN pg_advisory_xact_lock_shared(7)::text ELSE '' END AS text FROM tickets""")
    with ThreadPoolExecutor() as pool, holding_the_lock(sql) as wait:
        pool.submit(lambda: (wait(), sql.stop()))
        ended = command("run", "sql:slow", *arguments[2:])
    sql.start()
    assert (ended.status, "connection was lost" in ended.stderr) == (4, True)
    assert str(sql.port) not in ended.stderr
    assert not (out / "metrics.json").exists()
    assert not list(own_home.glob("scratch/*/data"))
    assert len(due("sql:slow", out, **NIGHTLY)) == 2000


def test_a_late_commit_with_an_older_cursor_is_found(sql, out):
    with sql.connect() as late:
        late.execute("INSERT INTO tickets VALUES (6, 'Late.', '2020-01-01')")
        night("sql:tickets", out, **NIGHTLY)
    assert due("sql:tickets", out, **NIGHTLY) == ["6"]


@pytest.mark.parametrize("as_query", [False, True])
def test_the_table_keeps_types_and_values(sql, out, tmp_path, as_query):
    sql(r"""CREATE TYPE mood AS ENUM ('calm', 'cross');
        CREATE TABLE "Typed" (id uuid PRIMARY KEY, text varchar(12), "Sum %" numeric(30, 10), at timestamptz, day date,
            wait interval, flag bool, tags text[], counts int[], meta jsonb, raw bytea, mood mood, host inet,
            score float8, span int4range, place point, code char(3), big bigint, updated int,
            scans bytea[], events jsonb[], grid float8[]);
        INSERT INTO "Typed" VALUES
            (gen_random_uuid(), 'a@example.org'::varchar(12), 12345678901234567890.0123456789,
             '2026-03-01 10:00:00.123456+02', 'infinity', '1 month 2 days 3 s', true, '{a,"b \"c\\",NULL}', '{1,2}',
             '{"a": [1, "x"]}', '\x00ff', 'cross', '10.0.0.1/8', 'NaN', '[1,)', '(1,2)', 'a', 2 ^ 62, 1,
             ARRAY['\x00ff'::bytea], ARRAY['{"a": "b"}', '[1]']::jsonb[], '{{1.5,NaN},{2,NULL}}');
        INSERT INTO "Typed" (id, text, meta, tags, updated) VALUES (gen_random_uuid(), 'Hello', '"x"', '{}', 2)""")
    described = "SELECT attname, atttypid FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY 1"
    keep = [name for name, _ in sql(described, '"Typed"') if name not in ("id", "text")]
    (query := tmp_path / "query.sql").write_text("""SELECT * FROM "Typed" WHERE text::text NOT LIKE ':x%'; -- all\n""")
    settings = NIGHTLY | {"keep": keep, "query_file": str(query) if as_query else None}
    night("sql:Typed", out, **settings)
    sql('UPDATE "Typed" SET updated = 0, flag = false WHERE updated = 1')
    assert kinds(night("sql:Typed", out, **settings)) == {"changed": 1, "unchanged": 1}

    kept = f"""SELECT ROW(id, "{'", "'.join(keep)}")::text FROM {{}} ORDER BY id"""
    assert sql(kept.format("clean")) == sql(kept.format('"Typed"'))
    assert [name for name, _ in {*sql(described, "clean")} - {*sql(described, '"Typed"')}] == ["text"]


def test_a_column_of_numbers_can_take_a_mask_on_a_later_night(sql, out):
    sql("CREATE TABLE orders (amount bigint, cards bigint[]); INSERT INTO orders VALUES (5, '{1}')")
    night("sql:orders", out, **TO_TABLE, whole_record=True)
    sql("INSERT INTO orders VALUES (4111111111111111, '{4111111111111111}')")
    night("sql:orders", out, **TO_TABLE, whole_record=True)
    first, (amount, (card,)) = sql("SELECT amount, cards FROM clean ORDER BY length(amount)")
    assert (first, amount[:9], card[:9]) == (("5", [1]), "[REDACTED", "[REDACTED")


def test_a_cursor_may_pick_only_rows_that_lack_the_path(sql, out):
    sql("""CREATE TABLE chats (id int, turns jsonb, updated int);
        INSERT INTO chats VALUES (1, '[{"content": "Hello."}]', 1), (2, '[]', 2)""")
    settings = NIGHTLY | {"text_column": "turns[].content"}
    night("sql:chats", out, **settings)
    assert due("sql:chats", out, **settings) == []


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM tickets RETURNING *",
        "SELECT * FROM tickets) AS a; COMMIT; DELETE FROM tickets; COMMIT; SELECT * FROM (SELECT * FROM tickets",
        "SELECT wipe() AS id, 'x' AS text",
        "SELECT text::int AS id, text FROM tickets",
    ],
)
def test_a_query_can_neither_write_nor_have_its_error_quote_a_row(sql, out, tmp_path, query):
    sql("CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM tickets RETURNING id'")
    (tmp_path / "query.sql").write_text(query)
    with pytest.raises(UsageError) as raised:
        run("sql:", out, database_env="DB", query_file=str(tmp_path / "query.sql"))
    assert "example.org" not in str(raised.value)
    assert sql("SELECT count(*) FROM tickets") == [(5,)]


def test_the_table_behind_a_view_is_a_source_too(sql, out):
    sql("CREATE TABLE clean (LIKE tickets); CREATE VIEW again AS SELECT * FROM clean")
    with pytest.raises(InputError, match="is the source"):
        run("sql:again", out, **TO_TABLE)


def test_a_database_without_an_encoding_is_read(sql, out, monkeypatch):
    sql("CREATE DATABASE plain ENCODING SQL_ASCII TEMPLATE template0")
    monkeypatch.setenv("DB", sql.address.removesuffix("postgres") + "plain")
    assert len(due("sql:pg_catalog.pg_am", out, database_env="DB", text_column="amname")) > 1


def test_a_wrong_password_is_named_without_the_address(sql, out, monkeypatch):
    monkeypatch.setenv("DB", os.environ["DB"].replace(PASSWORD, "wrong"))
    with pytest.raises(SettingsError, match=r"^The database refuses the connection: it rejects the user or the pass"):
        run("sql:tickets", out, **TO_TABLE)


@pytest.mark.parametrize("settings", [NIGHTLY, TO_TABLE], ids=["cursor", "no cursor"])
def test_a_marked_leak_leaves_the_table_also_in_rows_of_other_nights(sql, out, command, settings):
    sql(f"UPDATE tickets SET text = '{NAME} called.' WHERE id = 1")
    night("sql:tickets", out, **settings)
    sql(f"INSERT INTO tickets VALUES (6, 'Ask {NAME}.', '2025-01-01')")
    night("sql:tickets", out, **settings)
    assert "run again with --corrections" in review(command, out, "--apply").stdout
    assert kinds(night("sql:tickets", out, **settings, corrections=out)) == {"changed": 2, "unchanged": 4}
    assert night("sql:tickets", out, **settings, corrections=out).has_nothing_new
    assert night("sql:tickets", out, **settings).has_nothing_new
    assert sql("SELECT count(*), count(*) FILTER (WHERE strpos(text, %s) > 0) FROM clean", NAME) == [(6, 0)]
    assert not (out / "earlier").exists()


def test_a_retry_holds_its_whole_night_and_a_failed_gate_changes_no_row(sql, out):
    night("sql:tickets", out, **NIGHTLY)
    before = sql("SELECT * FROM clean ORDER BY id")
    change_rows(sql)
    assert night("sql:tickets", out, **NIGHTLY, run_id="tuesday", min_f1=1).gates.failed
    assert sql("SELECT * FROM clean ORDER BY id") == before
    for _ in range(2):
        night("sql:tickets", out, **NIGHTLY, run_id="tuesday")
        assert published_ids(out) == [2, 6]
    assert sql("SELECT id FROM clean ORDER BY id") == [(1,), (2,), (4,), (5,), (6,)]


@pytest.mark.parametrize("settings", [{"keep": ["meta", "raw", "many"]}, {"whole_record": True, "keep": "meta"}])
def test_numbers_in_json_keep_every_digit_and_a_null_text_stays_null(sql, out, settings):
    numbers = '{"rate": 0.12345678901234567890123456789, "price": 19.90, "tiny": 1e-400}'
    sql("CREATE TABLE orders (id int, text text, meta jsonb, raw json, many jsonb[])")
    sql("INSERT INTO orders VALUES (1, NULL, %s, %s, ARRAY[%s::jsonb])", numbers, "[1e400, 19.90]", "[0.10]")
    for _ in range(2):
        night("sql:orders", out, **TO_TABLE, **settings)
        query = "SELECT text, meta::text, raw::text, to_jsonb(many)::text FROM {}"
        assert sql(query.format("clean")) == sql(query.format("orders"))
        assert "0.1234567890123456789012345678" in (out / "anonymized.jsonl").read_text()
        sql("UPDATE orders SET meta = replace(meta::text, '456789,', '456788,')::jsonb")


@pytest.mark.parametrize("settings", [{}, {"strategy": "mask"}, {"series": "another"}])
def test_a_truncated_source_leaves_the_table_until_its_owner_empties_it(sql, out, settings):
    sql("INSERT INTO tickets SELECT n, 'Hello.' FROM generate_series(6, 30) AS n")
    night("sql:tickets", out, **NIGHTLY)
    for statement in ("TRUNCATE tickets", "INSERT INTO tickets VALUES (1, 'The reload has begun.')"):
        sql(statement)
        with pytest.raises(InputError, match=r"would shrink from 30 rows|holds no records"):
            night("sql:tickets", out, **NIGHTLY | settings)
    assert (sql("SELECT count(*) FROM clean"), len(published_ids(out))) == ([(30,)], 30)
    sql("TRUNCATE clean")
    night("sql:tickets", out, **NIGHTLY | settings)
    assert sql("SELECT id FROM clean") == [(1,)]


@pytest.mark.parametrize(("source", "narrow"), [("float8", "int"), ("numeric", "numeric(9, 1)")])
def test_a_table_whose_column_would_round_a_number_is_not_written(sql, out, source, narrow):
    sql(
        f"ALTER TABLE tickets ADD amount {source} DEFAULT 12.0; CREATE TABLE clean (id int, text text, amount {narrow})"
    )
    sql("UPDATE tickets SET amount = 12.75 WHERE id = 5")
    with pytest.raises(InputError, match="would round"):
        run("sql:tickets", out, **TO_TABLE, keep="amount")
    assert sql("SELECT count(*) FROM clean") == [(0,)]


@pytest.mark.parametrize("settings", [{"keep": "meta"}, {"whole_record": True}])
def test_a_json_null_stays_apart_from_sql_s(sql, out, settings):
    sql("ALTER TABLE tickets ADD meta jsonb; UPDATE tickets SET meta = 'null' WHERE id IN (2, 5)")
    night("sql:tickets", out, **NIGHTLY, **settings)
    sql("UPDATE tickets SET meta = 'null', text = 'New.', updated = now() WHERE id = 4")
    night("sql:tickets", out, **NIGHTLY, **settings)
    query = "SELECT id::int, meta::text FROM {} ORDER BY id"
    assert sql(query.format("clean")) == sql(query.format("tickets"))
