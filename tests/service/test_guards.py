import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from leakgauge.pipeline.live import LivePipeline
from support.service import running_service
from support.waiting import PATIENCE, eventually

EMAIL = "nora.vance@example.org"
SECRET = "made-up-secret-0123456789"


@pytest.fixture(scope="module")
def client():
    with running_service(max_request_bytes=1000, body_seconds=1) as client:
        yield client


@pytest.fixture
def held_back(monkeypatch):
    """Detection waits until the event is set."""
    release, detect = Event(), LivePipeline.detect
    monkeypatch.setattr(LivePipeline, "detect", lambda *given: release.wait(PATIENCE) and detect(*given))
    yield release
    release.set()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.example"},
        {"Host": "[bad"},
    ],
)
def test_other_sites_and_names_are_refused(client, headers):
    assert client.post("/mask", json={"text": EMAIL}, headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["localhost:5002", "[::1]:5002", "127.0.0.1"])
def test_the_services_own_page_may_ask(client, host):
    assert client.post("/mask", json={"text": EMAIL}, headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_a_secret_is_needed_for_all_but_health_and_fits_in_an_address():
    with running_service(secret=SECRET) as client:
        assert client.get("/health", headers={"Host": "masker.internal"}).is_success
        assert client.head("/health").is_success
        for wrong in ("", "Bearer wrong", "Basic !", f"Basic {SECRET}", b"Bearer \xe9"):
            assert client.get("/metrics", headers={"Authorization": wrong}).status_code == 401
        assert client.get("/metrics", headers={"Authorization": f"Bearer {SECRET}", "Host": "masker"}).is_success
        assert client.get(f"http://leakgauge:{SECRET}@127.0.0.1:{client.base_url.port}/metrics").is_success


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(client, chunked):
    pieces = [b'{"text": "', b"a" * 600, b"a" * 600, b'"}']
    reply = client.post("/mask", content=iter(pieces) if chunked else b"".join(pieces))
    assert (reply.status_code, reply.json()["error"]) == (413, "The request is larger than the limit of 1,000 bytes.")


def test_a_body_that_never_ends_is_refused(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port), PATIENCE) as connection:
        connection.sendall(b"POST /mask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 20\r\n\r\n{")
        assert connection.recv(12) == b"HTTP/1.1 408"


@pytest.mark.parametrize(
    "body",
    [
        f'{{"text": "{EMAIL}"',
        f'{{"text": ["{EMAIL}"]}}',
        f'{{"text": "a", "{EMAIL}": 1}}',
        f'{{"state": "{EMAIL}"}}',
        f'{{"text": "a", "state": "{EMAIL}"}}',
        f'"{EMAIL}"',
        b"\xff" + EMAIL.encode(),
    ],
)
def test_an_invalid_body_is_not_quoted(client, body):
    reply = client.post("/mask", content=body, headers={"Content-Type": "application/json"})
    assert reply.is_client_error
    assert list(reply.json()) == ["error"]
    assert "nora" not in reply.text


def test_an_unforeseen_error_quotes_nothing_in_the_reply_the_log_or_the_counters(client, monkeypatch, caplog):
    monkeypatch.setattr(LivePipeline, "detect", lambda *_: {}[EMAIL])
    reply = client.post("/mask", json={"text": EMAIL})
    assert client.get(f"/{EMAIL}").status_code == 404
    counters = client.get("/metrics").text
    assert reply.status_code == 500
    assert "KeyError" in caplog.text
    assert 'leakgauge_requests_total{route="/mask",status="500"} 1' in counters
    assert "nora" not in reply.text + caplog.text + counters


@pytest.mark.parametrize(("limit", "places"), [({"max_queue": 2}, 2), ({"max_request_bytes": 100}, 16)])
def test_a_full_queue_refuses_at_once_and_then_recovers(held_back, limit, places):
    body = {"text": EMAIL.ljust(88)}
    with running_service(**limit) as client, ThreadPoolExecutor(places) as threads:
        waiting = [threads.submit(client.post, "/mask", json=body) for _ in range(places)]
        eventually(lambda: f"leakgauge_queued_requests {places}" in client.get("/metrics").text)
        refused = client.post("/mask", json=body)
        held_back.set()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert all(one.result().is_success for one in waiting)
        assert client.post("/mask", json=body).is_success
        assert 'leakgauge_refusals_total{reason="queue"} 1' in client.get("/metrics").text


@pytest.mark.parametrize(("route", "fields"), [("/mask", {}), ("/analyze", {"language": "en"})])
def test_a_short_text_does_not_wait_for_long_ones(monkeypatch, route, fields):
    release, detect, many = Event(), LivePipeline.detect, 4

    def stall_on_long_texts(pipeline, documents):
        assert documents[0].text == EMAIL or release.wait(PATIENCE)
        return detect(pipeline, documents)

    monkeypatch.setattr(LivePipeline, "detect", stall_on_long_texts)
    monkeypatch.setattr("leakgauge.service.service._THREADS", many // 2)
    with running_service() as client, ThreadPoolExecutor(many) as threads:
        waiting = [threads.submit(client.post, route, json={"text": " " * 20_000, **fields}) for _ in range(many)]
        eventually(lambda: f"leakgauge_queued_requests {many}" in client.get("/metrics").text)
        assert client.post(route, json={"text": EMAIL, **fields}).is_success
        assert not any(one.done() for one in waiting)
        release.set()
        assert all(one.result().is_success for one in waiting)


def test_the_pages_examples_work(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    for name in ("Mask", "Analyze", "Anonymize", "Deanonymize"):
        assert client.post(f"/{name.lower()}", json=schemas[f"{name}Request"]["examples"][0]).is_success
    assert client.get("/docs").is_success
