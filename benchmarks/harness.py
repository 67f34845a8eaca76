"""Run the command as a user would, against a running Prefect server, with an empty cache."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

LEAKGAUGE = [sys.executable, "-m", "leakgauge"]


@contextmanager
def workplace():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PREFECT_API_URL", None)
        os.environ.update(LEAKGAUGE_HOME=f"{folder}/home", PREFECT_HOME=f"{folder}/prefect")
        from leakgauge.flows.server import running_server

        with running_server(temporary=True) as server:
            os.environ.update(PREFECT_API_URL=server.api_url, PREFECT_API_AUTH_STRING=server.password)
            subprocess.run([*LEAKGAUGE, "fetch"], check=True, capture_output=True)
            yield Path(folder)


def measure(*command, environment=None):
    """Wall-clock seconds and peak megabytes of one process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The command ended with status {os.waitstatus_to_exitcode(status)}.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024
