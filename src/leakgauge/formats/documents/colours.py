"""Whether text can be told from its ground."""

from collections.abc import Sequence

Colour = tuple[float, float, float]
"""Red, green and blue, from 0 to 255."""

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
LEAST_CONTRAST = 30
"""In at least one of the three. The pale grey of a watermark has more."""


def look_alike(one: Colour, other: Colour) -> bool:
    return all(abs(mine - its) < LEAST_CONTRAST for mine, its in zip(one, other, strict=True))


def blend(over: Sequence[float], under: Colour, share: float) -> Colour:
    red, green, blue = (share * mine + (1 - share) * its for mine, its in zip(over, under, strict=True))
    return red, green, blue
