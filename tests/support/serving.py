"""`leakgauge serve` in a process of its own, and its server's API."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil

from support.waiting import PATIENCE, eventually


@dataclass
class Serving:
    process: subprocess.Popen
    said: str

    @property
    def url(self):
        return re.search(r"http://\S+", self.said)[0]

    @property
    def login_page(self):
        """A browser that opens it is logged in."""
        return re.search(r"file://\S+", self.said)[0]

    @property
    def password_file(self):
        return Path(re.search(r"paste what is in (.+)", self.said)[1])

    @property
    def password(self):
        return self.password_file.read_text()

    def stop(self, send):
        """The exit status, and those of its processes that outlive it."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        send()
        status = self.process.wait(PATIENCE)
        return status, psutil.wait_procs(children, timeout=PATIENCE)[1]


@contextmanager
def serving(folder, *flags, **environment):
    """Serves the definitions in `folder`, from its parent."""
    log = folder.with_suffix(".log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "leakgauge", "serve", "--deployments", folder.name, *map(str, flags)],
            cwd=folder.parent,
            env=os.environ | environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        eventually(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
        yield Serving(process, log.read_text())
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(PATIENCE)
        process.kill()


def log_in(page, served):
    page.goto(served.login_page, wait_until="commit")
    page.get_by_role("link", name="Deployments", exact=True).wait_for()


def _body_of(response):
    assert response.is_success, f"{response.status_code} from {response.url}: {response.text}"
    return response.json()


class Api:
    def __init__(self, url, password):
        self._client = httpx2.Client(
            base_url=f"{url}/api",
            auth=tuple(password.split(":")),
            trust_env=False,
            timeout=PATIENCE,
            headers={"Connection": "close"},  # the server may close an idle connection just as it is used again
        )

    def get(self, path):
        return _body_of(self._client.get(path))

    def post(self, path, **body):
        return _body_of(self._client.post(path, json=body))

    def deployment(self, name):
        (found,) = self.post("/deployments/filter", deployments={"name": {"any_": [name]}})
        return found

    def start(self, name, **parameters):
        return self.post(f"/deployments/{self.deployment(name)['id']}/create_flow_run", parameters=parameters)["id"]

    def runs(self, name):
        return self.post("/flow_runs/filter", deployments={"name": {"any_": [name]}})

    def ended(self, run_id, attempt=1):
        def final():
            run = self.get(f"/flow_runs/{run_id}")
            over = run["state_type"] in ("COMPLETED", "FAILED", "CANCELLED") and run["run_count"] >= attempt
            return (over or run["state_type"] == "CRASHED") and run

        return eventually(final)
