import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import httpx2
import pytest

from support.waiting import PATIENCE, eventually

SECRET = "made-up-secret-0123456789"


def test_beyond_loopback_a_secret_is_required(command, monkeypatch):
    monkeypatch.delenv("LEAKGAUGE_API_SECRET", raising=False)
    ended = command("api", "--host", "0.0.0.0")
    assert (ended.status, "LEAKGAUGE_API_SECRET" in ended.stderr) == (2, True)


@pytest.mark.parametrize("secret", ["", "tiny", "long/enough@but:not-for-an-address"])
def test_a_secret_that_is_weak_or_fits_no_address_is_refused(command, monkeypatch, secret):
    monkeypatch.setenv("LEAKGAUGE_API_SECRET", secret)
    ended = command("api")
    assert (ended.status, "at least 16" in ended.stderr) == (2, True)


def test_sigterm_finishes_the_request_in_flight_and_prints_no_text_or_secret(tmp_path):
    arguments = ["api", "--port", "0", "--detector", "rules", "--sample-to", tmp_path, "--sample-share", "1"]
    environment = os.environ | {"LEAKGAUGE_API_SECRET": SECRET}
    body = b'{"text": "Write to nora@example.org"}'
    head = (
        f"POST /mask HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {SECRET}\r\nExpect: 100-continue\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-m", "leakgauge", *arguments], env=environment, **pipes) as process:
        try:
            port = int(next(found[1] for line in process.stdout if (found := re.search(r"127.0.0.1:(\d+)", line))))
            assert answers(port)
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
                connection.sendall(head.encode())
                assert b"100 Continue" in connection.recv(100)
                process.send_signal(signal.SIGTERM)
                eventually(lambda: not answers(port))
                connection.sendall(body)
                assert connection.makefile("rb").read().startswith(b"HTTP/1.1 200")
            printed = process.stdout.read()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
    assert "Stopped." in printed
    assert not re.search(f"nora|{SECRET}", printed)
    assert "nora@example.org" in next(tmp_path.glob("*.jsonl")).read_text()


def answers(port):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/health?nora", trust_env=False).is_success
