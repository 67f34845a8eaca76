import hashlib

import pytest

from support.presidio import post

TEXT, KEY = "I am Ada Byron.", "sixteen byte key"


def entity(start, end, entity_type="PERSON", score=0.5):
    return {"start": start, "end": end, "entity_type": entity_type, "score": score}


def anonymize(client, operator=None, text=TEXT, entities=None):
    operators = {"PERSON": operator} if operator else None
    return post(client, "/anonymize", text=text, analyzer_results=entities or [entity(5, 14)], anonymizers=operators)


@pytest.mark.parametrize(
    ("operator", "written"),
    [
        (None, "<PERSON>"),
        ({"type": "replace", "new_value": "she"}, "she"),
        ({"type": "redact"}, ""),
        ({"type": "keep"}, "Ada Byron"),
        ({"type": "mask", "masking_char": "*", "chars_to_mask": 5, "from_end": True}, "Ada *****"),
        ({"type": "hash", "salt": KEY}, hashlib.sha256(f"Ada Byron{KEY}".encode()).hexdigest()),
    ],
)
def test_each_operator_writes_its_value(client, operator, written):
    assert anonymize(client, operator).json()["text"] == f"I am {written}."


def test_a_hash_without_salt_differs_each_time(client):
    assert anonymize(client, {"type": "hash"}).json() != anonymize(client, {"type": "hash"}).json()


def test_neighbours_join_and_items_run_backwards_in_the_output(client):
    entities = [entity(0, 1, "X"), entity(5, 8), entity(9, 14), entity(10, 12, "INSIDE")]
    reply = anonymize(client, entities=entities).json()
    assert reply["text"] == "<X> am <PERSON>."
    assert [(one["start"], one["end"]) for one in reply["items"]] == [(7, 15), (0, 3)]


def test_only_the_same_key_decrypts_and_lone_surrogates_survive(client):
    text = "\udc00 am Ada \ud83d😀ron."
    sealed = anonymize(client, {"type": "encrypt", "key": KEY}, text).json()

    def decrypt(key):
        operators = {"DEFAULT": {"type": "decrypt", "key": key}}
        fields = {"text": sealed["text"], "anonymizer_results": sealed["items"], "deanonymizers": operators}
        return post(client, "/deanonymize", **fields)

    assert "Ada" not in sealed["text"].split()
    assert decrypt(KEY).json()["text"] == text
    assert decrypt(KEY.upper()).status_code == 422


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"operator": {"type": "custom"}}, 400),
        ({"operator": {"type": "Ada"}}, 422),
        ({"operator": {"type": "mask", "masking_char": "Ada"}}, 422),
        ({"operator": {"type": "hash", "salt": "Ada"}}, 422),
        ({"operator": {"type": "encrypt", "key": "Ada"}}, 422),
        ({"entities": [entity(5, 99)]}, 422),
        ({"entities": [entity(8, 5)]}, 422),
        ({"entities": [entity("Ada", 5)]}, 422),
        (
            {
                "operator": {"type": "replace", "new_value": "x" * 200_000},
                "text": "a" * 99,
                "entities": [entity(at, at + 1) for at in range(99)],
            },
            413,
        ),
    ],
)
def test_a_bad_request_is_refused_without_being_quoted(client, fields, status):
    reply = anonymize(client, **fields)
    assert (reply.status_code, list(reply.json()), "Ada" in reply.text) == (status, ["error"], False)


def test_a_request_needs_a_body_and_results(client):
    assert [post(client, "/anonymize", **body).status_code for body in ({}, {"text": TEXT})] == [400, 422]


def test_the_operators_are_listed(client):
    assert client.get("/anonymizers").json() == ["encrypt", "hash", "keep", "mask", "redact", "replace"]
    assert client.get("/deanonymizers").json() == ["decrypt", "deanonymize_keep"]
