"""Fits text to a box, and draws it."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import fontpkg_roboto
from PIL import Image, ImageDraw, ImageFont

from leakgauge.formats.documents.pages.page import Box, Colour

_FONT = fontpkg_roboto.ROOT / "files" / "Roboto[wdth,wght].ttf"
SIZE, BASELINE = 0.84, 0.78
"""As shares of a line's height."""
_NARROWEST = 0.62
_MEASURING_SIZE = 256
_LARGEST_SIZE = 300  # pixels; larger letters are scaled up
_MOST_CHARACTERS = 400
_LONG_WORD = re.compile(r"(\S{16})\S{20,}(\S{3})")


class Run(NamedTuple):
    """A word of the anonymized text."""

    text: str
    box: Box


@lru_cache(maxsize=64)
def _font(size: int, *, condensed: bool = False) -> ImageFont.FreeTypeFont:
    # The other layout engine depends on the machine's libraries.
    font = ImageFont.truetype(_FONT, size, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([450, 75] if condensed else [400, 100])
    return font


@lru_cache(maxsize=4096)
def _advance(character: str) -> float:
    return _font(_MEASURING_SIZE).getlength(character) / _MEASURING_SIZE * SIZE


def length(text: str) -> float:
    """In heights of its line."""
    return sum(map(_advance, text))


def shown(text: str, box: Box) -> str:
    """One line, in which a token that has no room is cut short."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if length(line) * box.height * _NARROWEST > box.width:
        line = _LONG_WORD.sub(r"\1…\2", line)
    return line if len(line) <= _MOST_CHARACTERS else f"{line[:_MOST_CHARACTERS]}…"


def side_by_side(text: str, box: Box) -> list[Run]:
    line = " ".join(text.split())
    step = box.width / max(len(line), 1)
    return [
        Run(word[0], box._replace(left=box.left + word.start() * step, right=box.left + word.end() * step))
        for word in re.finditer("[^ ]+", line)
    ]


def wrapped(text: str, box: Box, line_height: float) -> list[Run]:
    """In smaller letters where the lines do not all fit."""
    paragraphs = [[(word, length(word)) for word in line.split()] for line in text.splitlines()]
    height = max(min(line_height, box.height), 1)
    while (runs := _wrapped(paragraphs, box, height)) and runs[-1].box.bottom > box.bottom + 0.01 and height > 1:
        height *= 0.85
    # A field of one line has its text in the middle.
    down = (box.bottom - runs[-1].box.bottom) / 2 if runs and box.height < 2 * line_height else 0
    return [Run(word, one._replace(top=one.top + max(down, 0), bottom=one.bottom + max(down, 0))) for word, one in runs]


def _wrapped(paragraphs: list[list[tuple[str, float]]], box: Box, height: float) -> list[Run]:
    runs, top = [], box.top
    for words in paragraphs:
        left = box.left
        for word, its_length in words:
            width = min(its_length * height, box.width)
            if left > box.left and left + width > box.right:
                left, top = box.left, top + height
            runs.append(Run(word, Box(left, top, left + width, top + height, box.angle)))
            left += width + length(" ") * height
        top += height
    return runs


def draw(picture: Image.Image, text: str, box: Box, colour: Colour, *, centred: bool = False) -> None:
    """Nothing is drawn outside the box. Letters are narrowed first, and then made smaller."""
    if box.width < 1 or box.height < 1 or not (line := shown(text, box)):
        return
    lines = [line]
    if centred and _line_height(lines, box) < 0.6 * box.height:
        lines = max(lines, _halves(line), key=lambda these: _line_height(these, box) * len(these) ** 0.4)
    height = max(round(_line_height(lines, box)), 1)
    tile = Image.new("L", (round(box.width), round(box.height)))
    for number, one in enumerate(lines):
        letters = _letters(one, height, tile.width, may_widen=not centred)
        top = (tile.height - height * len(lines)) // 2 + number * height
        tile.paste(
            letters, ((tile.width - letters.width) // 2 if centred else 0, top), letters.point([0] + [255] * 255)
        )
    _stamp(picture, tile, box, colour)


def _line_height(lines: list[str], box: Box) -> float:
    """Two lines may stand close, as little of a line's height is ink."""
    highest = box.height if len(lines) == 1 else 0.54 * box.height
    return min(highest, box.width / _NARROWEST / max(*map(length, lines), 0.01))


def _halves(line: str) -> list[str]:
    breaks = [found.end() for found in re.finditer(r"[ _@:/-](?=..)", line)]
    middle = min(breaks, key=lambda at: abs(2 * at - len(line)), default=0)
    return [line[:middle].rstrip(), line[middle:]] if middle else [line]


def _letters(line: str, height: int, room: int, *, may_widen: bool) -> Image.Image:
    natural = length(line) * height
    width = max(round(min(natural * (1.15 if may_widen else 1), room)), 1)
    # Drawn large and then reduced, since small letters are fitted to whole pixels and so spaced unevenly.
    size = min(max(round(height * SIZE), 48), _LARGEST_SIZE)
    font = _font(size, condensed=width < 0.88 * natural)
    letters = Image.new("L", (math.ceil(font.getlength(line)) + 2, round(size / SIZE)))
    ImageDraw.Draw(letters).text((1, round(letters.height * BASELINE)), line, 255, font, anchor="ls")
    return letters.resize((width, height), Image.Resampling.HAMMING)


def _stamp(picture: Image.Image, tile: Image.Image, box: Box, colour: Colour) -> None:
    turned = tile.rotate(-box.angle, Image.Resampling.BICUBIC, expand=True)
    (left, top), _, (right, bottom), _ = box.corners
    picture.paste(colour, (round((left + right - turned.width) / 2), round((top + bottom - turned.height) / 2)), turned)
