"""Addresses, on fsspec's own file systems. The live tests use an S3 server."""

import subprocess
import sys
from uuid import uuid4

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from leakgauge.errors import InputError, TransientError, UsageError
from leakgauge.formats.memory import records_from
from leakgauge.run.delivery import Destination
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.scratch import scratch_folder
from support.nights import due, night, planned, run
from support.reviews import publish
from support.waiting import eventually

FS = fsspec.filesystem("memory")
SHAREABLE = [".leakgauge-run", "anonymized.csv", "metrics.json", "report.html"]


class Flaky(MemoryFileSystem):
    """A storage that cannot take a report."""

    protocol = "flaky"

    @classmethod
    def _strip_protocol(cls, path):
        return MemoryFileSystem._strip_protocol(path.replace("flaky://", "memory://"))

    def mv(self, source, target):
        if target.endswith("report.html"):
            raise ConnectionError("https://secret-host/Nora.csv")
        super().mv(source, target)


@pytest.fixture
def bucket():
    bucket = f"memory://{uuid4().hex}"
    FS.pipe(f"{bucket}/in/a.csv", b"id,text\n1,Mail nora@example.org.\n")
    yield bucket
    FS.rm(bucket, recursive=True)


def files(address):
    return sorted(name.removeprefix(f"{FS._strip_protocol(address)}/") for name in FS.find(address))


def test_only_what_may_be_shared_is_uploaded_and_it_replaces_the_last_run(bucket, tmp_path):
    run(f"{bucket}/in", f"{bucket}/out")
    assert files(f"{bucket}/out") == SHAREABLE
    assert FS.cat(f"{bucket}/out/anonymized.csv").splitlines() == [b"id,text", b"1,Mail [REDACTED_EMAIL]."]
    run(f"{bucket}/in", f"{bucket}/out", strategy="annotate", private_out=str(tmp_path / "vault"))
    assert files(f"{bucket}/out") == [".leakgauge-run", "metrics.json", "report.html"]
    assert "nora@" in (tmp_path / "vault/private/anonymized.csv").read_text()


def test_private_goes_to_an_address_only_when_one_is_named_for_it(bucket, out):
    publish([{"text": "Mail nora@example.org.", "a": "Mail x.", "b": "Mail y."}], out, audited=["a", "b"])
    Destination(out, f"{bucket}/out", f"{bucket}/vault").upload()
    assert {"a/metrics.json", "b/report.html", "metrics.json"} < {*files(f"{bucket}/out")}
    assert not [name for name in files(f"{bucket}/out") if "private" in name]
    assert "a/private/records.jsonl" in files(f"{bucket}/vault")
    assert not list(out.rglob("private"))


def test_no_metrics_stand_beside_a_broken_upload(bucket):
    fsspec.register_implementation("flaky", Flaky, clobber=True)
    run(f"{bucket}/in", f"{bucket}/out")
    with pytest.raises(TransientError) as raised:
        run(f"{bucket}/in", f"{bucket}/out".replace("memory", "flaky"), incremental=True)
    assert "secret-host" not in str(raised.value)
    assert "metrics.json" not in files(f"{bucket}/out")
    assert due(f"{bucket}/in", f"{bucket}/out") == ["1"]


def test_an_emptied_folder_is_an_empty_night_but_a_missing_file_or_bucket_is_an_error(bucket, out):
    FS.pipe(f"{bucket}/other", b"")
    night(f"{bucket}/in/", out, series="s")
    night(f"{bucket}/in/*.csv", out, series="pattern")
    FS.rm(f"{bucket}/in", recursive=True)
    assert due(f"{bucket}/in/", out, series="s") == due(f"{bucket}/in/*.csv", out, series="pattern") == []
    for given in (f"{bucket}/in/a.csv", f"{bucket}-gone/in/"):
        with pytest.raises(InputError, match="does not exist"):
            due(given, out, series="s")


def test_output_in_a_remote_private_folder_is_not_replaced_before_it_is_collected(bucket):
    settings = {"strategy": "annotate", "private_out": f"{bucket}/vault"}
    night(f"{bucket}/in", f"{bucket}/out", **settings)
    with pytest.raises(InputError, match="vault/private holds the last run's output"):
        due(f"{bucket}/in", f"{bucket}/out", **settings)
    FS.rm(f"{bucket}/vault/private/anonymized.csv")
    assert due(f"{bucket}/in", f"{bucket}/out", **settings) == []


def test_files_are_found_and_skipped_as_on_disk(bucket, out):
    for name, number in {"in/deep/b.csv": 2, "in/.c.csv": 3, "in/run/d.csv": 4, "in/run/.leakgauge-run": 5}.items():
        FS.pipe(f"{bucket}/{name}", b"id,text\n%d,Hello\n" % number)
    with planned(f"{bucket}/in/", out) as plan:
        assert [one.reason for one in plan.source.skipped()] == ["hidden_file", "run_folder"]
    found = {"in": "12", "in/a.csv": "1", "in/*.csv": "1", "in/*/?.csv": "2", "**/b.csv": "2"}
    assert {name: "".join(due(f"{bucket}/{name}", out)) for name in found} == found
    assert [record.id for record in records_from(f"{bucket}/in", AnonymizerConfig())] == ["1", "2"]


@pytest.mark.parametrize(
    ("given", "out", "message"),
    [
        ("{}/absent", "{}/out", "does not exist"),
        ("{}/in/*.json", "{}/out", r"no files to read in memory://\w+/in/\*.json"),
        ("{}/in/a.csv", "{}/in", "holds the input"),
        ("sample", "{}/in", "files that leakgauge did not write"),
        ("sample", "{}/in/a.csv", "is a file"),
        ("nothing://a", "{}/out", "knows no address"),
    ],
)
def test_a_wrong_address_is_refused(bucket, given, out, message):
    with pytest.raises(InputError, match=message):
        run(given.format(bucket), out.format(bucket))


def test_a_missing_driver_names_its_extra(out):
    code = (
        "import sys; sys.modules['s3fs'] = None; from leakgauge.formats.remote.place import _locate; _locate('s3://a')"
    )
    assert (
        "install leakgauge[s3]" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
    with pytest.raises(UsageError, match="goes with a remote --out"):
        run("sample", out, private_out="vault")


def test_the_local_copy_is_private_and_outlives_neither_a_kill_nor_a_power_cut(own_home):
    code = "from leakgauge.storage.scratch import *\nwith scratch_folder() as f: print(f, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        (abandoned := own_home / "scratch/abandoned/data").mkdir(parents=True)
        with scratch_folder() as folder:
            assert folder.stat().st_mode & 0o077 == 0
        assert not abandoned.exists()
        assert len(list(own_home.glob("scratch/*/data"))) == 1
        process.kill()
    eventually(lambda: not list(own_home.glob("scratch/*/")))


@pytest.mark.parametrize("private", [None, "vault", "out"])
def test_a_run_that_fails_a_gate_keeps_its_output_from_the_address(bucket, own_home, private):
    settings = {"private_out": private and f"{bucket}/{private}"}
    run(f"{bucket}/in", f"{bucket}/out", **settings)
    assert run(f"{bucket}/in", f"{bucket}/out", min_f1=1, **settings).gates.failed
    apart = ("earlier/", *["private/"] * (private == "out"))
    shared = [name for name in files(f"{bucket}/out") if not name.startswith(apart)]
    assert shared == [".leakgauge-run", "metrics.json", "report.html"]
    assert list(own_home.glob("runs/*/anonymized.csv"))


def test_a_run_that_fails_a_gate_sets_the_last_good_output_aside(bucket):
    run(f"{bucket}/in", f"{bucket}/out")
    good = {name: FS.cat(f"{bucket}/out/{name}") for name in ("anonymized.csv", "metrics.json", "report.html")}
    for _ in range(2):
        run(f"{bucket}/in", f"{bucket}/out", min_f1=1)
    aside = [(name.rpartition("/")[2], FS.cat(name)) for name in FS.find(f"{bucket}/out/earlier")]
    assert aside == list(good.items())


def test_an_audit_that_fails_a_gate_uploads_none_of_its_outputs(bucket, out):
    publish([{"text": "Mail nora@example.org.", "a": "Mail x.", "b": "Mail y."}], out, ["a", "b"], min_f1=1)
    Destination(out, f"{bucket}/out").upload()
    assert {name.rpartition("/")[2] for name in files(f"{bucket}/out")} == {*SHAREABLE} - {"anonymized.csv"}
