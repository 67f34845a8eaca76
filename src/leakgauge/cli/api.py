"""`leakgauge api`."""

import logging
import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from leakgauge.cli import shared
from leakgauge.service.options import SECRET_VARIABLE, ServiceOptions
from leakgauge.settings import load_settings
from leakgauge.text.wording import counted, printable


@shared.with_setting_flags
def api(
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")
    ] = 5002,
    host: Annotated[
        str, Option(metavar="ADDRESS", help=f"The address to listen on. Beyond loopback, set {SECRET_VARIABLE}.")
    ] = "127.0.0.1",
    max_request_bytes: Annotated[
        int, Option(min=1, metavar="N", help="The size of the largest request to accept.")
    ] = ServiceOptions.max_request_bytes,
    max_queue: Annotated[
        int, Option(min=1, metavar="N", help="The most requests that may be waiting or in progress.")
    ] = ServiceOptions.max_queue,
    sample_to: Annotated[
        Path | None,
        Option(metavar="DIR", help="Keep a random sample of the original texts here, to measure leaks later."),
    ] = None,
    sample_share: Annotated[
        float, Option(min=0, max=1, metavar="X", help="The share of the texts that --sample-to keeps.")
    ] = ServiceOptions.sample_share,
    sample_days: Annotated[
        int, Option(min=2, max=3650, metavar="N", help="The most days that --sample-to keeps a text.")
    ] = ServiceOptions.sample_days,
    config: shared.Config = None,
    **given: object,
) -> None:
    """Mask and restore text over HTTP. The service can also replace Presidio's analyzer and anonymizer."""
    from leakgauge.pipeline.live import LivePipeline
    from leakgauge.service.app import create_app
    from leakgauge.service.server import check_secret, create_server, listen, warm_up

    secret = os.environ[SECRET_VARIABLE].strip() if SECRET_VARIABLE in os.environ else None
    check_secret(secret, host)
    options = ServiceOptions(
        secret, max_request_bytes, max_queue, sample_to=sample_to, sample_share=sample_share, sample_days=sample_days
    )
    pipeline = LivePipeline(load_settings(config, given))
    for warning in pipeline.warnings:
        echo(printable(f"Warning: {warning}"), err=True)
    warm_up(pipeline)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn raises the signal again once it has stopped
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        server = create_server(create_app(pipeline, options))
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        echo(f"Listening on {address}. The routes are described at {address}/docs. Press Ctrl-C to stop.")
        if sample_to:
            kept = f"{100 * sample_share:g}% of the original texts for up to {counted(sample_days, 'day')}"
            echo(printable(f"Keeping {kept} in {sample_to}."))
        server.run([listener])
    echo("Stopped.")
