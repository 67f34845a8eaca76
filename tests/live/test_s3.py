"""Nights against a real S3 server."""

import json
import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest

from leakgauge.errors import InputError, SettingsError, TransientError
from support.documents import planted_folder, planted_in
from support.jobs import write_settings
from support.nights import KilledError, due, kinds, night, run
from support.servers import PASSWORD, Seaweed, running
from support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.live


class Bucket:
    """A test's own part of it, with exports/ and clean/."""

    def __init__(self, server):
        self.fs, self.root = server.fs, f"data/{uuid4().hex}"
        self.exports, self.clean = f"s3://{self.root}/exports/", f"s3://{self.root}/clean/"
        self.export("monday", {1: "Mail one@example.org.", 2: "Mail two@example.org.", 3: "Mail three@example.org."})

    def export(self, name, texts):
        lines = "".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in texts.items())
        self.fs.pipe_file(f"{self.exports}{name}.jsonl", lines.encode())

    def change_rows(self):
        self.export("monday", {1: "Mail one@example.org.", 2: "Changed, by two@example.org."})
        self.export("tuesday", {4: "New, from four@example.org."})

    def files(self):
        return sorted(name.removeprefix(f"{self.root}/clean/") for name in self.fs.find(self.clean))

    def metrics(self):
        return json.loads(self.fs.cat_file(f"{self.clean}metrics.json"))

    def ids_by_night(self):
        """Of every finished run, the oldest first."""
        folders = [name.removesuffix("metrics.json") for name in self.files() if name.endswith("metrics.json")]
        contents = (self.fs.cat_file(f"{self.clean}{folder}anonymized.jsonl") for folder in folders)
        return sorted([json.loads(line)["id"] for line in content.splitlines()] for content in contents)


@pytest.fixture(scope="module")
def server():
    with running(Seaweed) as server:
        yield server


@pytest.fixture
def bucket(server, own_home):
    return Bucket(server)


@pytest.fixture
def arguments(bucket, llm, prefect_server, tmp_path):
    config = write_settings(tmp_path / "settings.yaml", **llm.settings() | {"retries": 0})
    return ["run", bucket.exports, "--out", bucket.clean, "--series", "s", "--incremental", "--config", str(config)]


@contextmanager
def when_the_judge_is_asked(llm, act):
    respond = llm.respond
    llm.respond = lambda request: (act(), respond(request))[1]
    try:
        yield
    finally:
        llm.respond = respond


def test_a_first_a_changed_and_an_empty_night(bucket, command, arguments, own_home):
    first = command(*arguments)
    assert first.status == 0, first.stderr
    assert bucket.files() == [".leakgauge-run", "anonymized.jsonl", "metrics.json", "report.html"]
    (private,) = own_home.glob("runs/*/private")
    assert str(private) in first.stdout

    bucket.change_rows()
    assert command(*arguments).status == 0
    assert kinds(bucket.metrics()) == {"new": 1, "changed": 1, "unchanged": 1, "deleted": 1}
    empty = command(*arguments, "--min-hidden", 1)
    assert (empty.status, empty.stdout.splitlines()[0]) == (0, "Nothing new.")
    assert bucket.ids_by_night() == [[], [1, 2, 3], [2, 4]]
    everything = b"".join(bucket.fs.cat(bucket.clean, recursive=True, on_error="omit").values())
    assert b"[REDACTED_EMAIL]" in everything
    assert b"@example.org" not in everything
    assert PASSWORD.encode() not in everything


def test_a_killed_night_loses_and_repeats_nothing(bucket, arguments, llm, own_home):
    night(bucket.exports, bucket.clean, series="s")
    bucket.change_rows()
    asked, killed = threading.Event(), threading.Event()
    with when_the_judge_is_asked(llm, lambda: (asked.set(), killed.wait(PATIENCE))):
        process = subprocess.Popen([sys.executable, "-m", "leakgauge", *arguments])
        try:
            assert asked.wait(PATIENCE)
            assert list(own_home.glob("scratch/*/data/tuesday.jsonl"))
        finally:
            process.kill()
            process.wait(PATIENCE)
            killed.set()
    eventually(lambda: not list(own_home.glob("scratch/*/data")))
    with pytest.raises(KilledError):
        night(bucket.exports, bucket.clean, series="s", killed_after="files")
    assert due(bucket.exports, bucket.clean, series="s") == []
    assert bucket.ids_by_night() == [[1, 2, 3], [2, 4]]


def test_a_file_a_pattern_and_a_folder_that_holds_the_output_are_read(bucket, out):
    bucket.change_rows()
    bucket.fs.pipe_file(f"{bucket.exports}empty/", b"")
    run(bucket.exports, bucket.clean, private_out=f"s3://{bucket.root}/vault")
    assert bucket.fs.exists(f"{bucket.root}/vault/private/records.jsonl")
    assert due(f"{bucket.exports}tuesday.jsonl", out) == ["4"]
    assert due(f"{bucket.exports}m?n*.jsonl", out) == ["1", "2"]
    assert due(f"s3://{bucket.root}", out) == due(f"s3://{bucket.root}/**/*.jsonl", out) == ["1", "2", "4"]


def test_a_wrong_key_or_bucket_is_refused_before_any_work(bucket, server, out, monkeypatch):
    with pytest.raises(InputError, match="does not exist"):
        run(f"{bucket.exports}absent/", out)
    with pytest.raises(InputError, match="does not exist"):
        run("s3://absent/exports", out)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(SettingsError, match="is denied"):
        run(bucket.exports, out)


def test_a_server_that_goes_away_midway_costs_nothing(bucket, server, command, arguments, llm, out):
    with when_the_judge_is_asked(llm, server.stop):
        ended = command(*arguments)
    assert (ended.status, "Check the server" in ended.stderr) == (4, True)
    assert server.environment["AWS_ENDPOINT_URL"] not in ended.stderr
    with pytest.raises(TransientError):  # and not an empty input
        night(bucket.exports, out, series="other")
    server.start()
    assert bucket.ids_by_night() == []
    eventually(lambda: bucket.fs.cat(f"{bucket.exports}*", on_error="omit"))
    night(bucket.exports, bucket.clean, series="s")
    assert bucket.ids_by_night() == [[1, 2, 3]]
    bucket.fs.rm(bucket.exports, recursive=True)
    assert due(bucket.exports, out, series="s") == []
    with pytest.raises(InputError, match="does not exist"):
        due("s3://absent/exports/", out, series="s")


def test_documents_go_from_a_bucket_to_a_bucket_and_their_names_stay_local(bucket, tmp_path):
    inbox = f"s3://{bucket.root}/inbox/"
    for path in planted_folder(tmp_path / "inbox").iterdir():
        bucket.fs.pipe_file(f"{inbox}{path.name}", path.read_bytes())
    run(inbox, bucket.clean)
    names = bucket.files()
    assert (sum(name.startswith("anonymized/") for name in names), "private/files.csv" in names) == (9, False)
    for name in names:
        copy = tmp_path / name.rpartition("/")[2]
        copy.write_bytes(bucket.fs.cat_file(f"{bucket.clean}{name}"))
        assert planted_in(copy) == []


def test_a_night_that_fails_its_gate_uploads_only_the_figures_and_the_report(bucket, command, arguments, own_home):
    night(bucket.exports, bucket.clean, series="s")
    bucket.change_rows()
    failed = command(*arguments, "--min-f1", 1)
    (kept,) = own_home.glob("runs/*/anonymized.jsonl")
    assert (failed.status, f"stays in {kept.parent}" in " ".join(failed.stdout.split())) == (1, True)
    assert [name for name in bucket.files() if "/" not in name] == [".leakgauge-run", "metrics.json", "report.html"]
    assert bucket.metrics()["gates"]["passed"] is False
    night(bucket.exports, bucket.clean, series="s")
    assert bucket.ids_by_night() == [[1, 2, 3], [2, 4]]


@contextmanager
def refusing_bulk_deletes(server):
    """A relay to the server that answers as AWS does when a policy denies the keys: 200, with an error for each."""

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            if self.path.endswith("?delete"):
                keys = re.findall(rb"<Key>.*?</Key>", body)
                errors = b"".join(b"<Error>%s<Code>AccessDenied</Code></Error>" % key for key in keys)
                status, headers, content = 200, [], b"<DeleteResult>%s</DeleteResult>" % errors
            else:
                with closing(HTTPConnection(server.environment["AWS_ENDPOINT_URL"].removeprefix("http://"))) as real:
                    real.request(self.command, self.path, body, dict(self.headers))
                    reply = real.getresponse()
                    status, headers, content = reply.status, reply.getheaders(), reply.read()
            self.send_response_only(status)
            for name, value in [*headers, ("Connection", "close")]:
                if name != "Transfer-Encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay  # noqa: N815
        protocol_version = "HTTP/1.1"

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay, pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{relay.server_port}")
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield
        finally:
            relay.shutdown()


def test_a_private_folder_that_the_server_will_not_delete_fails_the_run(bucket, server):
    run(bucket.exports, bucket.clean, private_out=bucket.clean)
    with refusing_bulk_deletes(server), pytest.raises(SettingsError, match="private/ could not be deleted"):
        run(bucket.exports, bucket.clean)
    assert "metrics.json" not in bucket.files()
    run(bucket.exports, bucket.clean)
    assert bucket.files() == [".leakgauge-run", "anonymized.jsonl", "metrics.json", "report.html"]


def test_a_mistyped_pattern_fails_a_new_series(bucket, command, arguments):
    ended = command("run", f"{bucket.exports}*.jsnol", *arguments[2:])
    assert (ended.status, "no files to read" in ended.stderr, "metrics.json" in bucket.files()) == (2, True, False)


def test_neither_a_retry_nor_another_run_costs_a_night_its_rows(bucket):
    for _ in range(2):
        night(bucket.exports, bucket.clean, series="s", run_id="monday")
    assert bucket.ids_by_night() == [[1, 2, 3]]
    bucket.export("tuesday", {4: "New."})
    run(f"{bucket.exports}tuesday.jsonl", bucket.clean)
    assert bucket.ids_by_night() == [[1, 2, 3], [4]]


@pytest.mark.parametrize("has_vault", [False, True])
def test_each_night_of_documents_has_its_own_numbers_and_keeps_its_list(bucket, own_home, has_vault):
    inbox, vault = f"s3://{bucket.root}/inbox/", f"s3://{bucket.root}/vault"
    for name in ("Nora", "Omar", "Pia"):
        bucket.fs.pipe_file(f"{inbox}{name}.html", b"<p>Hello.</p>")
        night(inbox, bucket.clean, private_out=vault if has_vault else None)
        bucket.fs.rm_file(f"{inbox}{name}.html")
    documents = sorted(name.rpartition("/")[2] for name in bucket.files() if "anonymized/" in name)
    assert documents == ["000001.html", "000002.html", "000003.html"]
    assert not [name for name in bucket.files() if "private" in name or "files.csv" in name]
    lists = [file.read_bytes() for file in own_home.glob("runs/*/private/**/files.csv")]
    lists += [bucket.fs.cat_file(name) for name in bucket.fs.find(vault) if name.endswith("files.csv")]
    rows = sorted(content.decode().splitlines()[1] for content in lists)
    assert rows == ["1,Nora.html,000001.html", "2,Omar.html,000002.html", "3,Pia.html,000003.html"]
