"""The HTTP service on a free port of loopback, in a thread of the test's process."""

import time
from contextlib import contextmanager
from threading import Thread

import httpx2

from leakgauge.pipeline.live import LivePipeline
from leakgauge.service.app import create_app
from leakgauge.service.options import ServiceOptions
from leakgauge.service.server import create_server, listen
from leakgauge.settings import AnonymizerConfig
from support.waiting import PATIENCE


@contextmanager
def running_service(settings=None, plugins=None, **options):
    """Yields a client with the service as its `base_url`. `options` are those of ServiceOptions."""
    pipeline = LivePipeline(AnonymizerConfig(**{"detector": "rules"} | (settings or {})), plugins)
    server = create_server(create_app(pipeline, ServiceOptions(**options)))
    with listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while not server.started:
                assert thread.is_alive(), "the service did not start"
                time.sleep(0.01)
            with httpx2.Client(base_url=address, timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(PATIENCE)
