"""Rewrites examples, so that the model cannot rely on one name, one letter case or one way of spacing."""

import re
from random import Random

from leakgauge.model.labels import root
from leakgauge.text.name_words import (
    TITLES_IN_NAMES,
)
from leakgauge.text.patterns import any_capitalized
from leakgauge.train.examples import Example, Piece
from leakgauge.train.generate import Generator

_CASES = (str.lower,) * 6 + (str.upper,) * 4 + (str.title,)
_WRITTEN_IN_CAPITALS = ("person", "city", "street_address", "organization")
_CAPITALS = 0.04
_TITLED = re.compile(rf"{any_capitalized(TITLES_IN_NAMES)}\b")
_YEAR = re.compile(r"\d{4}")
_LOOSE_PUNCTUATION = re.compile(r" (?=[,.;:!?)]|'(?:s|m|re|ve|ll|d)\b|n't)|(?<=[(#@]) ")
_SPACE = re.compile(" ")


def swap_entities(example: Example, share: float, generator: Generator, random: Random) -> Example:
    swapped = []
    for piece in example:
        rule = _swap_rule(piece) if piece.is_entity and random.random() < share else None
        swapped.append(Piece(generator.value(rule), piece.labels) if rule else piece)
    return swapped


def recase(example: Example, share: float, random: Random) -> Example:
    if random.random() >= share:
        return example
    change = random.choice(_CASES)
    return [Piece(change(piece.text), piece.labels) for piece in example]


def upper_case_names(example: Example, random: Random) -> Example:
    """Forms and official letters write a name, or only its last word, in capitals amid ordinary text."""
    changed = []
    for text, labels in example:
        start = len(text)
        if labels and labels[0] in _WRITTEN_IN_CAPITALS and random.random() < _CAPITALS:
            start = random.choice((0, text.rfind(" ") + 1)) if labels[0] == "person" else 0
        changed.append(Piece(text[:start] + text[start:].upper(), labels))
    return changed


def respace(example: Example, random: Random) -> Example:
    """Closes up the punctuation of tokenized corpora; now and then wraps lines or runs them together."""
    draw = random.random()
    if draw < 0.7:
        example = [Piece(_LOOSE_PUNCTUATION.sub("", piece.text), piece.labels) for piece in example]
    if draw < 0.04:
        return [
            Piece(_SPACE.sub(lambda _: "\n" if random.random() < 0.1 else " ", text), labels)
            for text, labels in example
        ]
    if draw < 0.14:
        return [Piece(text.replace("\n", " "), labels) for text, labels in example]
    return example


def _swap_rule(piece: Piece) -> str | None:
    """The grammar's rule for values that fit where this one stands. Users' own labels have none."""
    label = piece.labels[0]
    if label == "person":
        return "titled_name" if _TITLED.match(piece.text) else "full_name" if " " in piece.text else "one_name"
    if label == "date":
        return "date" if _YEAR.search(piece.text) and not piece.text.isdigit() else None
    if label == "location":
        return "place"
    if root(label) == "identifier":
        return "code" if label in ("identifier", "medical_record_number", "health_plan_number") else None
    same_name = ("first_name", "last_name", "organization", "city", "email", "phone_number", "username")
    return label if label in same_name else None
