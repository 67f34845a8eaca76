"""A training text, held as pieces so that rewriting one never moves another's label."""

from typing import NamedTuple

OUTSIDE = "O"


class Piece(NamedTuple):
    text: str
    labels: tuple[str, ...] = ()
    """Every label that would be right, the usual one first. Empty for plain text; with OUTSIDE, plain is right too."""

    @property
    def is_entity(self) -> bool:
        return bool(self.labels) and OUTSIDE not in self.labels


Example = list[Piece]


def text_of(example: Example) -> str:
    return "".join(piece.text for piece in example)
