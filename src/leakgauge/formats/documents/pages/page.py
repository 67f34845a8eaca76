"""A page as its reader hands it over."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Rows, columns, and red, green and blue."""
Colour = tuple[int, int, int]
Point = tuple[float, float]


class Box(NamedTuple):
    """In pixels, on axes that are turned clockwise about the picture's top left corner until they follow the text."""

    left: float
    top: float
    right: float
    bottom: float
    angle: float = 0
    """In degrees. Texts that run the same way on one page have exactly the same."""

    @classmethod
    def around(cls, points: Iterable[Point], angle: float = 0) -> Self:
        """The points are on the picture's own axes."""
        across, down = zip(*(turned(point, -angle) for point in points), strict=True)
        return cls(min(across), min(down), max(across), max(down), angle)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def corners(self) -> list[Point]:
        """On the picture's own axes, clockwise from the text's top left."""
        own = (self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)
        return [turned(point, self.angle) for point in own]


def turned(point: Point, angle: float) -> Point:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos


class Place(NamedTuple):
    """Where a text stands on its page."""

    box: Box
    """It holds all the text's ink, and is about as high as its line."""
    typeset: Colour | None = None
    """Given where the picture does not show the text, which is then drawn anew in this colour."""
    line_height: float | None = None
    """Given where the box may hold several lines, as a form's field does."""


class Word(NamedTuple):
    """Without white space. It is the least that can be covered."""

    text: str
    place: Place


class Note(NamedTuple):
    """Text outside the page's flow, such as a comment or a form's field."""

    caption: str
    text: str
    label: str | None = None
    """Given where the text is personal by where it stands."""
    places: tuple[Place, ...] = ()
    is_named: bool = False
    """The caption is the file's own text, and is anonymized too."""


@dataclass(repr=False)
class Page:
    picture: Pixels
    """As a viewer shows it, with nothing but the words and plain lines and backgrounds."""
    dpi: float
    words: list[Word] = field(default_factory=list)
    """In the order in which the file draws them."""
    notes: list[Note] = field(default_factory=list)
    blanked_areas: int = 0
    blanked_share: float = 0
    """Of the picture's pixels."""
    has_ocr: bool = False
