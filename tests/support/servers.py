"""A real PostgreSQL and a real S3 server, on loopback, from the programs on PATH."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import s3fs

from support.waiting import PATIENCE, eventually

PASSWORD = "made-up-Pa55word"
_NOBODY = 65534


def _program(name):
    if not (found := shutil.which(name)):
        raise FileNotFoundError(f"{name} is not on PATH: `make .live/tools` installs it")
    return Path(found).resolve()


def _free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Postgres:
    """It refuses to run as root, and then runs as nobody. `environment` has its address in DB."""

    def __init__(self, folder):
        (self.port,) = _free_ports(1)
        self.address = f"postgresql://tester:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self.environment = {"DB": self.address}
        self._folder, self._programs, self._user, self._process = folder, _program("initdb").parent, {}, None
        if os.geteuid() == 0:
            self._user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            os.chown(folder, _NOBODY, _NOBODY)
            if not all(one.stat().st_mode & stat.S_IXOTH for one in self._programs.parents):  # as under /root
                unused = shutil.ignore_patterns("weed", "include")
                self._programs = shutil.copytree(self._programs.parent, folder / "copy", True, unused) / "bin"
        (folder / "password").write_text(PASSWORD)
        options = "-D data -U tester -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        assert self._spawn("initdb", *options.split()).wait(PATIENCE) == 0, (folder / "log").read_text()

    def start(self):
        options = f"-D data -h 127.0.0.1 -p {self.port} -F -c unix_socket_directories="
        self._process = self._spawn("postgres", *options.split())
        eventually(self._answers)

    def stop(self):
        """At once, as in a crash."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait(PATIENCE)

    def connect(self, **options):
        return psycopg.connect(self.address, **options)

    def __call__(self, statement, *values):
        with self.connect(autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def _answers(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        with suppress(psycopg.OperationalError):
            return self("SELECT 1")

    def _spawn(self, name, *options):
        with (self._folder / "log").open("a") as log:
            command = [self._programs / name, *options]
            return subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log, **self._user)


class Seaweed:
    """With the bucket `data`. `environment` points a client at it, and at nothing else."""

    def __init__(self, folder):
        self._folder, self._ports, self._process = folder, _free_ports(8), None
        endpoint = f"http://127.0.0.1:{self._ports[0]}"
        self.environment = {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ENDPOINT_URL_S3": endpoint,
            "AWS_ACCESS_KEY_ID": "tester",
            "AWS_SECRET_ACCESS_KEY": PASSWORD,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_MAX_ATTEMPTS": "1",
            "no_proxy": "127.0.0.1",
        }
        self.fs = s3fs.S3FileSystem(key="tester", secret=PASSWORD, endpoint_url=endpoint, use_listings_cache=False)
        credentials = [{"accessKey": "tester", "secretKey": PASSWORD}]
        identity = {"name": "tester", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def start(self):
        names = [f"-{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        options = (
            "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none -s3 "
            "-master.volumeSizeLimitMB=256 -volume.max=64 -volume.minFreeSpace=0 -s3.config=s3.json -s3.port.iceberg=0 "
            f"-filer.localSocket={self._folder}/filer.sock -s3.localSocket={self._folder}/s3.sock"
        )
        command = [_program("weed"), *options.split(), *map("{}={}".format, names, self._ports)]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        eventually(self._answers)

    def stop(self):
        """At once, as in a crash."""
        if self._process:
            self._process.kill()
            self._process.wait(PATIENCE)

    def _answers(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", self._ports[0])).close()
            if not self.fs.exists("data"):
                self.fs.mkdir("data")
            self.fs.pipe_file("data/ready", b"yes")
            return True


@contextmanager
def running(kind):
    """Not under pytest's own folder, which only its owner may enter."""
    with tempfile.TemporaryDirectory(prefix="leakgauge-server-") as folder, pytest.MonkeyPatch.context() as patch:
        server = kind(Path(folder))
        for name in [name for name in os.environ if name.startswith(("AWS_", "PG"))]:  # such as a profile or a host
            patch.delenv(name)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        try:
            server.start()
            yield server
        finally:
            server.stop()
