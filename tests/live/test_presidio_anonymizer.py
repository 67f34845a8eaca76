"""Our anonymizer routes beside the presidio-anonymizer package, on the same requests."""

import random

import pytest

from support.peers import presidio_replies
from support.presidio import post
from support.service import running_service

pytestmark = pytest.mark.live

KEYS = ["sixteen byte key", "twenty-four bytes of key", "ключ из 32 байтов!!!"]
OPERATORS = {
    "replace": lambda draw: draw.choice([{}, {"new_value": ""}, {"new_value": "«😀»"}]),
    "redact": lambda draw: {},
    "keep": lambda draw: {},
    "mask": lambda draw: {
        "masking_char": draw.choice(["*", "█", ""]),
        "chars_to_mask": draw.randint(-1, 9),
        "from_end": draw.random() < 0.5,
    },
    "hash": lambda draw: {"salt": draw.choice(KEYS)} | draw.choice([{}, {"hash_type": "sha512"}]),
}


@pytest.fixture(scope="module")
def client():
    with running_service() as client:
        yield client


def request(draw, operators):
    """Its spans are dense enough to overlap, nest, touch and coincide."""
    text = "".join(draw.choices("ab é😀  \n", k=draw.randint(1, 30)))
    results = [
        {
            "start": (start := draw.randint(0, len(text))),
            "end": min(start + draw.randint(0, 7), len(text)),
            "entity_type": draw.choice(["PERSON", "PERSON", "URL", "ID"]),
            "score": draw.choice([0.4, 0.85, 1.0]),
        }
        for _ in range(draw.randint(0, 8))
    ]
    return {"text": text, "analyzer_results": results, "anonymizers": operators}


def our_replies(client, path, requests):
    return [post(client, path, **one).json() for one in requests]


def undoing(replies, operators):
    return [
        {"text": reply["text"], "anonymizer_results": reply["items"], "deanonymizers": {"DEFAULT": operator}}
        for reply, operator in zip(replies, operators, strict=True)
    ]


@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator_gives_the_same_replies(client, name):
    draw = random.Random(name)
    requests = [
        request(draw, {draw.choice(["DEFAULT", "PERSON"]): {"type": name, **OPERATORS[name](draw)}}) for _ in range(200)
    ]
    assert our_replies(client, "/anonymize", requests) == presidio_replies(requests)


def test_each_decrypts_what_the_other_encrypted(client):
    draw = random.Random(0)
    keys = draw.choices(KEYS, k=100)
    requests = [request(draw, {"DEFAULT": {"type": "encrypt", "key": key}}) for key in keys]
    decrypt = [{"type": "decrypt", "key": key} for key in keys]
    ours, theirs = our_replies(client, "/anonymize", requests), presidio_replies(requests)
    kept = presidio_replies([one | {"anonymizers": {"DEFAULT": {"type": "keep"}}} for one in requests])

    decrypted = our_replies(client, "/deanonymize", undoing(theirs, decrypt))
    assert decrypted == presidio_replies(undoing(ours, decrypt))
    assert [one["text"] for one in decrypted] == [one["text"] for one in kept]

    keeping = undoing(theirs, [{"type": "deanonymize_keep"}] * len(keys))
    assert our_replies(client, "/deanonymize", keeping) == presidio_replies(keeping)
