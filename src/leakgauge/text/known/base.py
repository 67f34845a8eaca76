"""What every kind of known value can do."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from leakgauge.text.known.tokens import Tokens


class Match(NamedTuple):
    start: int
    end: int
    certain: bool


class Forms(Protocol):
    """The ways to write one value."""

    def keys(self) -> set[str]:
        """A text that holds one of the forms has one of these among its own keys."""

    def find(self, text: Tokens) -> Iterator[Match]: ...
