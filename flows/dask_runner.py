"""Run the tasks on a Dask cluster. Importing this module needs the `dask` extra."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from prefect.settings import get_current_settings
from prefect_dask.task_runners import DaskTaskRunner

from leakgauge.errors import SettingsError
from leakgauge.llm.settings import is_on_this_machine


@contextmanager
def dask_runner(scheduler: str) -> Iterator[DaskTaskRunner]:
    """Each task is sent the Prefect server's address and password, and reports there."""
    with DaskTaskRunner(address=scheduler) as runner:
        if is_on_this_machine(get_current_settings().api.url or "") and _worker_hosts(runner) - {socket.gethostname()}:
            raise SettingsError(
                "Dask workers on other machines cannot reach a Prefect server on loopback: "
                "set PREFECT_API_URL to an address that they all reach, or give such an address to serve."
            )
        yield runner


def _worker_hosts(runner: DaskTaskRunner) -> set[str]:
    """By name, since a worker behind a tunnel has a loopback address, and one on this machine may have another."""
    runner.client.wait_for_workers(1)
    return set(runner.client.run(lambda: socket.gethostname()).values())
