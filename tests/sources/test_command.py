"""Sources through the command and its flow."""

import pytest
from prefect import get_client

from leakgauge.errors import InputError
from leakgauge.flows.evaluate import evaluate
from leakgauge.formats.addresses import holds_credentials
from leakgauge.measure.history import list_runs
from support.jobs import metrics_of, write_settings
from support.nights import published_ids


def test_a_first_night_and_an_empty_one_that_meets_no_gate(command, prefect_server, llm, sql, tmp_path, own_home):
    remote, config = tmp_path / "bucket", write_settings(tmp_path / "settings.yaml", **llm.settings())
    flags = ("--database-env", "DB", "--out-table", "clean", "--series", "s", "--incremental", "--config", config)
    first = command("run", "sql:tickets", "--out", f"file://{remote}", *flags)
    (local,) = (own_home / "runs").iterdir()
    assert first.status == 0, first.stderr
    assert "cover only this incremental run's 3 rows" in first.stdout
    assert str(local / "private") in first.stdout
    assert published_ids(remote) == [1, 2, 3]
    assert "cover only this incremental run" in (remote / "report.html").read_text()

    empty = command("run", "sql:tickets", "--out", f"file://{remote}", *flags, "--min-hidden", 1, "--baseline", "last")
    assert (empty.status, empty.stdout.splitlines()[0]) == (0, "Nothing new.")
    metrics = metrics_of(remote)
    assert (metrics["verified_coverage"], metrics["estimate"]["hidden"], metrics["gates"]["passed"]) == (None,) * 3
    assert [run.records.total for run in list_runs("s")] == [3]
    assert command("run", "sample", "--out", tmp_path / "other", "--baseline", local).status == 2
    assert sql("SELECT count(*) FROM clean") == [(3,)]


@pytest.mark.parametrize(
    "arguments",
    [
        "memory://key:Hunter2@bucket/a.csv --out out",
        "postgresql://ann:Hunter2@127.0.0.1/db --out out",
        "sample --out memory://bucket/clean?token=Hunter2",
        "sample --out memory://clean --private-out memory://key:Hunter2@bucket/private",
        "sql:tickets --out out --database-env postgresql://ann:Hunter2@127.0.0.1/db",
        "sql:tickets --out out --database-secret postgresql://ann:Hunter2@127.0.0.1/db",
    ],
)
def test_credentials_are_refused_before_prefect_starts(command, arguments):
    ended = command("run", *arguments.split())
    assert ended.status == 2
    assert "Hunter" not in ended.stderr
    assert "Starting Prefect" not in ended.stderr


@pytest.mark.parametrize(
    ("given", "is_secret"),
    [
        ("s3://key:Hunter/2@bucket/a.csv", True),
        ("https://host/a.csv?signature=Hunter2", True),
        ("https://Hunter2@host/a.csv", True),
        ("postgresql+psycopg://ann@host/db", True),
        ("sql:mysql://host/db", True),
        ("host=db password=Hunter2", True),
        ("s3://bucket/day=1/a?.csv", False),
        ("abfs://container@account/a.csv", False),
        ("sql:public.tickets", False),
    ],
)
def test_what_counts_as_credentials(given, is_secret):
    assert holds_credentials(given) == is_secret


def test_credentials_given_to_the_flow_are_withdrawn_from_its_parameters(prefect_server, out):
    more = {"database_env": "host=db password=Hunter2"}
    state = evaluate("memory://key:Hunter2@bucket/a.csv", str(out), more_settings=more, return_state=True)
    with pytest.raises(InputError, match="no credentials"):
        state.result()
    with get_client(sync_client=True) as client:
        assert "Hunter" not in client.read_flow_run(state.state_details.flow_run_id).model_dump_json()


def test_preview_reads_a_table(command, llm, sql, tmp_path):
    config = write_settings(tmp_path / "settings.yaml", **llm.settings())
    assert "[REDACTED_EMAIL]" in command("preview", "sql:tickets", "--database-env", "DB", "--config", config).stdout
