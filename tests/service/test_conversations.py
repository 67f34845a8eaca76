import base64

import pytest

from support.service import running_service

ANA, BO = "ana@example.org", "bo@example.org"


@pytest.fixture(scope="module")
def client():
    with running_service() as client:
        yield client


def test_another_copy_carries_the_conversation_on(client):
    first = client.post("/mask", json={"text": f"Write to {ANA}"}).json()
    with running_service() as other:
        second = other.post("/mask", json={"text": f"Not {BO} but {ANA}", "state": first["state"]}).json()
    assert (first["text"], second["text"]) == ("Write to [EMAIL_1]", "Not [EMAIL_2] but [EMAIL_1]")
    assert client.post("/restore", json=second).json() == {"text": f"Not {BO} but {ANA}"}


def test_the_state_shows_no_value(client):
    state = client.post("/mask", json={"text": ANA}).json()["state"]
    assert ANA.encode() not in base64.urlsafe_b64decode(state.removeprefix("v1."))


@pytest.mark.parametrize("damage", [lambda one: one[:-8], lambda one: f"v2{one[2:]}", lambda _: "v1.é", lambda _: ""])
def test_a_changed_state_is_refused(client, damage):
    masked = client.post("/mask", json={"text": ANA}).json()
    for route in ("/mask", "/restore"):
        assert client.post(route, json={"text": masked["text"], "state": damage(masked["state"])}).status_code == 422


def test_a_copy_with_another_key_names_the_cause(client, monkeypatch):
    masked = client.post("/mask", json={"text": ANA}).json()
    monkeypatch.setenv("LEAKGAUGE_KEY", "another made-up key")
    with running_service() as other:
        assert "LEAKGAUGE_KEY" in other.post("/restore", json=masked).json()["error"]


@pytest.mark.parametrize("text", ["", rf"\ud83d {ANA}"])
def test_empty_text_and_half_an_emoji_are_masked_too(client, text):
    reply = client.post("/mask", content=f'{{"text": "{text}"}}', headers={"Content-Type": "application/json"})
    assert ANA not in reply.json()["text"]
