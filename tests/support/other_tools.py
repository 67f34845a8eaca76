"""The output of other anonymizers, in several styles, and how well alignment recovers it."""

import hashlib
import json
import re
from random import Random

from faker import Faker

from leakgauge.measure.audit.recover import recover_spans

_WORD = re.compile(r"\w+")
_FAKER = Faker()
_FAKES = {
    "PERSON": "name",
    "LOCATION": "city",
    "DATE_TIME": "date",
    "EMAIL_ADDRESS": "email",
    "PHONE_NUMBER": "phone_number",
    "URL": "domain_name",
    "NRP": "language_name",
}


def _surrogate(value, label, number):
    _FAKER.seed_instance(value)
    if label == "DATE_TIME":
        random = Random(value)
        return f"{random.randint(1, 28)} {_FAKER.month_name()} {random.randint(1950, 2030)}"
    return getattr(_FAKER, _FAKES.get(label, "ean8"))()


STYLES = {
    "angle": lambda value, label, number: f"<{label}>",
    "redacted": lambda value, label, number: "[REDACTED]",
    "numbered": lambda value, label, number: f"{{{{{label.lower()}_{number}}}}}",
    "stars": lambda value, label, number: "****",
    "overwritten": lambda value, label, number: "X" * len(value),
    "hash": lambda value, label, number: hashlib.sha256(value.encode()).hexdigest(),
    "unknown": lambda value, label, number: f"~zq{number}~",
    "deleted": lambda value, label, number: "",
    "surrogate": _surrogate,
}


def anonymize(text, spans, style):
    pieces, position = [], 0
    for number, (start, end, label) in enumerate(spans, 1):
        pieces += [text[position:start], STYLES[style](text[start:end], label, number)]
        position = end
    return "".join(pieces) + text[position:]


def presidio_records(shared, name):
    """Each text with Presidio's spans, the overlapping ones joined."""

    def read(path):
        return [json.loads(line) for line in path.read_bytes().splitlines()]

    texts = {row["id"]: row["text"] for row in read(shared / "corpora" / f"{name}.jsonl")}
    for row in read(shared / "peer" / "presidio" / f"{name}.jsonl"):
        spans = []
        for span in sorted(row["spans"], key=lambda span: span["start"]):
            if spans and span["start"] < spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], span["end"])
            else:
                spans.append([span["start"], span["end"], span["label"]])
        yield texts[row["id"]], spans


def letters_in(text, ranges):
    return {at for start, end, *_ in ranges for at in range(start, end) if text[at].isalnum()}


def recovery(text, spans, anonymized, style):
    """Letters and digits: replaced, recovered, and reported as replaced although they were not.

    A word that a value shares with its own surrogate, such as example.com, was not replaced.
    """
    found = letters_in(text, [(span.start, span.end) for span in recover_spans(text, anonymized) or []])
    covered = letters_in(text, spans)
    replaced = covered.copy()
    for start, end, label in spans if style == "surrogate" else ():
        repeated = set(_WORD.findall(_surrogate(text[start:end], label, 0)))
        replaced -= letters_in(text, (word.span() for word in _WORD.finditer(text, start, end) if word[0] in repeated))
    return len(replaced), len(replaced & found), len(found - covered)
