"""What every kind of known value can do."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from leakgauge.detect.known.tokens import Tokens


class Match(NamedTuple):
    start: int
    end: int
    certain: bool


class Key(NamedTuple):
    """Values that share a key are found alike by it."""

    sought: str
    """What a text that holds the form has among its own keys."""
    variant: str = ""
    """Whatever else decides whether and how surely the form is found."""


class Forms(Protocol):
    """The ways to write one value."""

    def keys(self) -> set[Key]:
        """One for each form."""

    def find(self, text: Tokens) -> Iterator[Match]: ...
