"""An input on a web server. fsspec's driver for it needs aiohttp."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from leakgauge.errors import InputError, SettingsError, TransientError
from support.nights import published_ids, run

pytestmark = pytest.mark.live


class Handler(BaseHTTPRequestHandler):
    """Answers /STATUS/a.jsonl with that status, and hangs up on 0."""

    def do_GET(self):
        if status := int(self.path.split("/")[1]):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(b'{"id": 1, "text": "Hello."}\n')

    def log_message(self, *_):
        pass


@pytest.fixture
def address(own_home):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_read(address, out):
    run(f"{address}/200/a.jsonl", out)
    assert published_ids(out) == [1]


@pytest.mark.parametrize(
    ("status", "kind", "message"),
    [
        (401, SettingsError, r"is denied \(HTTP 401\)"),
        (403, SettingsError, r"is denied \(HTTP 403\)"),
        (404, InputError, "does not exist"),
        (400, InputError, "HTTP 400"),
        (429, TransientError, "HTTP 429"),
        (503, TransientError, "HTTP 503"),
        (0, TransientError, "Check the server"),
    ],
)
def test_only_a_missing_file_is_said_not_to_exist(address, out, status, kind, message):
    with pytest.raises(kind, match=message):
        run(f"{address}/{status}/a.jsonl", out)
