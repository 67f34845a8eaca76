"""Finds the tags and the text that a browser does not show."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

import tinycss2
from tinycss2 import color4

from leakgauge.formats.documents.colours import BLACK, WHITE, Colour, blend, look_alike
from leakgauge.formats.documents.html.cascade import Cascade, Element, Position, Style, Tree

_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 10, "vw": 13, "vh": 8, "cm": 38, "mm": 4, "in": 96}
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_SHRUNK = re.compile(r"(?:scale[xy]?|opacity)\(0(?:\.0+)?%?[,)]|translatex?\(-\d{4}")
_CLIPPED = re.compile(r"rect\((?:\s*[01](?:px)?\s*,?){4}\)|inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)?\)")
_UNKNOWN_PAINT = re.compile(r"(?:url|gradient|var|lab|lch|color|color-mix|light-dark)\(")
_OF_A_TABLE = ("table", "tbody", "thead", "tfoot", "tr", "td", "th")
_DARK_PAGE: Colour = (18, 18, 18)
_SMALLEST_FONT, _FAR_AWAY, _FAINTEST = 2, 999, 0.05


class Hidden(Enum):
    WHOLLY = auto()
    ITS_TEXT = auto()
    """An element inside it may show again."""


class _Look(NamedTuple):
    """What an element hands down. A ground that is not known, such as a picture, is None."""

    is_gone: bool = False
    is_visible: bool = True
    font_pixels: float = 16
    ink: str = "black"
    ground: Colour | None = WHITE
    variables: Mapping[str, str] = {}


def find_hidden(markup: str) -> dict[Position, Hidden]:
    tree = Tree(markup)
    cascade = Cascade(tree)
    hidden: dict[Element, Hidden] = {}
    waiting = [(tree.root, _blank_page(tree.root, cascade))]
    while waiting:
        element, outer = waiting.pop()
        if element.tag in ("style", "title", "meta", "link", "script"):  # no style is about these
            continue
        look = outer if outer.is_gone else _look(element, cascade.style_of(element), outer)
        if look.is_gone:
            hidden[element] = Hidden.WHOLLY
        elif not look.is_visible or look.font_pixels < _SMALLEST_FONT or _blends_in(look) or element.tag == "iframe":
            hidden[element] = Hidden.ITS_TEXT
        waiting += [(child, look._replace(is_gone=True) if element.tag == "iframe" else look) for child in element]
    return {position: hidden[element] for position, element in tree.owners.items() if element in hidden}


def _blank_page(root: Element, cascade: Cascade) -> _Look:
    named = (meta.get("content", "").lower() for meta in root.iterfind(".//meta[@name='color-scheme']"))
    schemes = cascade.style_of(root).get("color-scheme") or next(named, "")
    return _Look(ink="white", ground=_DARK_PAGE) if "dark" in schemes and "light" not in schemes else _Look()


def _look(element: Element, given: Style, outer: _Look) -> _Look:
    if not given:
        return outer
    own = {name: value for name, value in given.items() if name.startswith("--")}
    variables = {**outer.variables, **own} if own else outer.variables
    style = {
        name: _VARIABLE.sub(lambda found: variables.get(found[1], found[2] or found[0]), value).strip()
        for name, value in given.items()
        if value not in ("inherit", "unset")
    }
    ink = outer.ink if style.get("color", "currentcolor") == "currentcolor" else style["color"]
    if "text" in (style.get("background-clip"), style.get("-webkit-background-clip")) and "background-image" in style:
        ink = "its ground"
    is_visible = style["visibility"] not in ("hidden", "collapse") if "visibility" in style else outer.is_visible
    font_pixels = _font_pixels(style.get("font-size", "1em"), outer.font_pixels)
    is_gone = _is_gone(style, grows=element.tag in _OF_A_TABLE and style.get("display", "table").startswith("table"))
    return _Look(is_gone, is_visible, font_pixels, ink, _ground(style, ink, outer.ground), variables)


def _is_gone(style: Style, *, grows: bool) -> bool:
    """A table and its parts grow beyond the size that they are given."""

    def is_at_most(limit: float, *names: str) -> bool:
        return any((pixels := _pixels(style.get(name, ""))) is not None and pixels <= limit for name in names)

    def is_cut(axis: str, size: str) -> bool:
        overflow = style.get(f"overflow-{axis}", style.get("overflow", "visible"))
        return not grows and overflow != "visible" and is_at_most(1, size, f"max-{size}")

    offsets = ["text-indent", "margin-top", *("left", "top", "right") * (style.get("position", "static") != "static")]
    offsets += ["margin-left"] * (style.get("margin-left") != "-100%")  # that puts a column beside the one before it
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or is_at_most(_FAINTEST, "opacity")
        or is_cut("x", "width")
        or is_cut("y", "height")
        or is_at_most(-_FAR_AWAY, *offsets)
        or any(_SHRUNK.search(style.get(name, "")) for name in ("transform", "filter"))
        or any(_CLIPPED.fullmatch(style.get(name, "")) for name in ("clip", "clip-path"))
    )


def _pixels(length: str) -> float | None:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _PIXELS[found[2]] if found and found[2] in _PIXELS else None


def _font_pixels(size: str, outer: float) -> float:
    if (found := _LENGTH.fullmatch(size)) and found[2] in ("em", "%"):
        return outer * float(found[1]) / (100 if found[2] == "%" else 1)
    pixels = _pixels(size)
    return 16 if pixels is None else pixels


def _ground(style: Style, ink: str, outer: Colour | None) -> Colour | None:
    colour = style.get("background-color", "")
    if _UNKNOWN_PAINT.search(f"{style.get('background-image', '')} {colour}"):
        return None
    painted = (_rgba(token) for token in tinycss2.parse_component_value_list(colour.replace("currentcolor", ink)))
    return next((_over(one, outer) for one in painted if one), outer)


def _blends_in(look: _Look) -> bool:
    if (look.ink == "black" and look.ground == WHITE) or not (ink := _rgba(look.ink)):
        return False
    return ink[3] <= _FAINTEST or bool(look.ground and look_alike(_over(ink, look.ground) or BLACK, look.ground))


def _rgba(value: object) -> tuple[float, ...] | None:
    colour = color4.parse_color(value)
    if not isinstance(colour, color4.Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return (*(255 * (part or 0) for part in colour.to("srgb").coordinates), colour.alpha)


def _over(paint: tuple[float, ...], ground: Colour | None) -> Colour | None:
    *colour, alpha = paint
    return None if ground is None and alpha < 1 else blend(colour, ground or BLACK, alpha)
