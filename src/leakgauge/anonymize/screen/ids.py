"""What counts as personal in an id. Every id looks like a code, and one that is taken for personal is replaced."""

import re
from collections.abc import Iterator

from leakgauge.detect.cues import find_phrases
from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.fields.words import holds_a_name
from leakgauge.text.patterns import CERTAIN
from leakgauge.text.view import NormalizedView

_ANNOUNCED = frozenset(
    {"ssn", "national_id", "passport_number", "tax_id", "medical_record_number", "health_plan_number", "date_of_birth"}
)
_NUMBER = re.compile(r"[\W_]?(?:\d[ .-]?){4}")
_DIGEST = re.compile(r"(?<![^\W_])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])[\da-f]{8,})(?![^\W_])")
_CHANGE_OF_CASE = re.compile(r"[a-z\d][A-Z]")
_WHOLE_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_][^\W\dA-Z_]{2,}(?![^\W\d_])")


def is_chance(span: Span, text: str) -> bool:
    """Random characters look like a secret, and now and then spell a cue or pass a checksum."""
    if span.score == 1:  # the user's own patterns and lists
        return False
    if span.label == "api_key" or (root(span.label) == "credential" and span.score < CERTAIN):
        return span.score < CERTAIN
    digests = (found for found in _DIGEST.finditer(text) if found.start() < span.end and span.start < found.end())
    is_random = any(digests) or len(_CHANGE_OF_CASE.findall(text)) > 2
    return is_random and root(span.label) in ("identifier", "credential", "date") and span.label != "crypto_wallet"


def announced_labels(name: str) -> Iterator[str]:
    """Of an id that says what it is, as MRN-88213904 does."""
    view = NormalizedView(name)
    for _, end, phrases in find_phrases(view):
        labels = (one.cue.label for one in phrases if one.position == "anywhere" and _NUMBER.match(view.text, end))
        yield from _ANNOUNCED.intersection(labels)


def is_trusted_from_model(span: Span, name: str) -> bool:
    """A model takes any slug for a login and any code for a password, so a list of names has to agree."""
    if root(span.label) == "person" or span.label == "username":
        return holds_a_name([word.lower() for word in _WHOLE_WORD.findall(name)]) or (
            root(span.label) == "person" and span.score >= CERTAIN
        )
    return span.label in ("street_address", "email", "date_of_birth") and span.score >= CERTAIN
