"""`leakgauge serve`."""

import os
import signal
import sys
from contextlib import ExitStack, chdir, suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from leakgauge.cli import shared
from leakgauge.storage.files import home
from leakgauge.text.wording import printable


def serve(
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="N", help="The server's port, 4200 by default. 0 picks a free one."),
    ] = None,
    host: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="The server's address, 127.0.0.1 by default. Beyond loopback, set PREFECT_SERVER_API_AUTH_STRING.",
        ),
    ] = None,
    deployments: Annotated[
        Path | None,
        Option(metavar="DIR", help="A folder with your own deployments as YAML files. Relative paths start from it."),
    ] = None,
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="DIR", help="The folder for results, LEAKGAUGE_HOME/results by default."),
    ] = None,
    verbose: shared.Verbose = False,
) -> None:
    """Start a Prefect server with its UI, or join the configured one, and run the deployments."""
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        for stop in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        _serve(host, port, deployments, (out or home() / "results").expanduser().absolute(), verbose=verbose)
    typer.echo("Stopped.")


def _serve(host: str | None, port: int | None, folder: Path | None, out: Path, *, verbose: bool) -> None:
    for name in ("LEAKGAUGE_HOME", "PREFECT_HOME"):
        if os.environ.get(name):  # runs start in another folder
            os.environ[name] = str(Path(os.environ[name]).expanduser().absolute())

    import leakgauge.deployments
    from leakgauge.flows.definitions import build_deployments, read_definitions
    from leakgauge.flows.serving import run_until_stopped, serving_session

    base = (folder or Path()).expanduser().absolute()
    definitions = read_definitions(base if folder else Path(leakgauge.deployments.__file__).parent)
    with chdir(base):
        deployments = build_deployments(definitions, out)
    with serving_session(host, port, verbose=verbose) as server, chdir(base):
        if server.joined and (host or port):
            typer.echo("Warning: --host and --port have no effect, as PREFECT_API_URL names a server.", err=True)
        lines = [f"{'Joined' if server.joined else 'Started'} a Prefect server. Its UI is at {server.ui_url}"]
        if login := server.login:
            # Others may be able to read a log.
            password = (
                f"this password: {login.password}" if sys.stdout.isatty() else f"what is in {login.password_file}"
            )
            lines += [f"To log in, open {login.page.as_uri()}", f"or paste {password}"]
        lines.append("")

        def announce(served: dict[str, list[str]]) -> None:
            width = max(map(len, served), default=0)
            for name, facts in served.items():
                lines.extend(f"  {'' if row else name:{width}}  {fact}" for row, fact in enumerate(facts))
            typer.echo(printable("\n".join([*lines, "", f"Relative paths start from {base}. Press Ctrl-C to stop."])))

        run_until_stopped(deployments, announce, verbose=verbose)
