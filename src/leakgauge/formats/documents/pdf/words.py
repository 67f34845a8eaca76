"""Joins characters into words, by where they stand."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

import numpy as np

from leakgauge.formats.documents.colours import LEAST_CONTRAST
from leakgauge.formats.documents.pages.page import Box, Pixels
from leakgauge.formats.documents.pdf.characters import WITHOUT_WIDTH, Character

Letters = list[Character]

# In ems. Kerning pulls letters together further than it pushes them apart.
_GAP, _JUMP, _NUDGE, _KERN, _RISE = 0.15, 0.11, 0.04, -0.25, 0.25
_WIDEST_SPACING, _WIDEST_IN_A_NUMBER = 0.55, 0.35
_WITHOUT_SPACES = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\ud840-\ud8bf\U00020000-\U0003ffff]"
)
_ACCENTS = {one: unicodedata.normalize("NFKD", one)[1] for one in "\xb4\u02dc¯˘˙¨˚˝\xb8\u02db"}
_ACCENTS |= {"`": "\u0300", "^": "\u0302", "\u02c6": "\u0302", "~": "\u0303", "ˇ": "\u030c"}
_LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")


def split_words(characters: Sequence[Character], hidden: Collection[Character], ground: Pixels) -> list[Letters]:
    """In the order in which they are drawn. A word's letters go from left to right."""
    pieces = list(_pieces(characters, hidden, ground))
    # A file may draw a word's letters in any order, such as one font after another.
    whole: Letters = []
    for piece in sorted(pieces, key=lambda own: (own[0].ink.angle, round(own[0].baseline), own[0].start)):
        if whole and _is_rest_of_word(whole[-1], piece[0], ground):
            whole += piece
            piece.clear()
        else:
            whole = piece
    return [piece for piece in pieces if piece]


def _is_rest_of_word(one: Character, two: Character, ground: Pixels) -> bool:
    is_level = one.ink.angle == two.ink.angle and abs(one.baseline - two.baseline) < 1
    touch = is_level and one.drawing is not two.drawing and abs(_gap(one, two)) < _NUDGE
    return touch and (one.text + two.text).isalpha() and not _are_apart(one, two, 0, ground)


def _pieces(characters: Sequence[Character], hidden: Collection[Character], ground: Pixels) -> Iterator[Letters]:
    has_spaces = any(one.is_space for one in characters)
    for stretch in _stretches(_with_accents(_in_order(characters, hidden))):
        runs = [
            list(run)
            for is_blank, run in groupby(stretch, lambda glyph: glyph[0].is_space or glyph[0] in hidden)
            if not is_blank
        ]
        gaps = [[_gap(one[0], two[0]) for one, two in pairwise(run)] for run in runs]
        usual = _spacing([gap for own in gaps for gap in own])
        for run, own in zip(runs, gaps, strict=True):
            spacing = _spacing(own) if len(own) > 1 else usual
            # Digits that stand evenly apart may be cells, and are several numbers where gaps stand for spaces.
            if spacing > (_WIDEST_IN_A_NUMBER if has_spaces else 0.2) and not any(
                one.text.isalpha() for one, *_ in run
            ):
                spacing = 0
            word: Letters = []
            for number, glyph in enumerate(run):
                if number and _are_apart(run[number - 1][0], glyph[0], spacing, ground):
                    yield word
                    word = []
                word += [part for part in glyph if part not in hidden]
            yield word


def _spacing(gaps: list[float]) -> float:
    """What was added between all the letters."""
    return max(median_low(gaps), 0) if len(gaps) > 1 else 0


def spell(word: Letters) -> str:
    glyphs = [_spell_glyph(glyph) for glyph in _with_accents(word)]
    if any(map(_runs_leftwards, glyphs)):
        glyphs = _logical(glyphs)
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), joined(glyphs))
    # A soft hyphen that leaves ink is a hyphen.
    return unicodedata.normalize("NFC", "".join(WITHOUT_WIDTH.sub("", text).replace("\xad", "-").split()))


def joined(texts: Iterable[str]) -> str:
    """PDFium gives a character beyond the basic plane in two halves."""
    return "".join(texts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _in_order(characters: Sequence[Character], hidden: Collection[Character]) -> Letters:
    """PDFium sorts a line's texts from left to right, which would shuffle those that overlap."""
    drawings = defaultdict(list)
    for one in characters:
        drawings[one.drawing.order].append(one)
    texts = [own for _, own in sorted(drawings.items())]
    texts = [
        own
        for own in texts
        if not any(one in hidden for one in own) or any(not one.is_space and one not in hidden for one in own)
    ]
    if not any(_runs_leftwards(one.text) for one in characters):
        return [one for own in texts for one in own]
    lines = groupby(texts, lambda own: (own[0].ink.angle, round(own[0].baseline)))
    return [one for _, line in lines for one in sorted((one for own in line for one in own), key=lambda one: one.start)]


def _with_accents(characters: Letters) -> list[Letters]:
    """Each glyph: a letter, then the rest of its ligature, and its accents."""
    glyphs: list[Letters] = []
    for one in characters:
        base = glyphs[-1][0] if glyphs else None
        if not base or base.is_space or one.is_space:
            glyphs.append([one])
        elif (
            (one.start, one.baseline, one.drawing) == (base.start, base.baseline, base.drawing) and not _is_accent(base)
        ) or (_is_accent(one) and (_lies_on(one, base) or (one.text not in _ACCENTS and _is_near(base, one)))):
            glyphs[-1].append(one)
            if not _is_accent(one):  # PDFium may share out a ligature's width among its letters
                base.end = max(base.end, one.end)
        elif _is_accent(base) and _lies_on(base, one):
            glyphs[-1].insert(0, one)
        else:
            glyphs.append([one])
    return glyphs


def _is_accent(one: Character) -> bool:
    return one.text in _ACCENTS or unicodedata.category(one.text) == "Mn"


def _lies_on(accent: Character, base: Character) -> bool:
    is_over = base.start < (accent.ink.left + accent.ink.right) / 2 < base.end
    return is_over and base.text.isalpha() and abs(accent.baseline - base.baseline) < base.size / 2


def _is_near(one: Character, two: Character) -> bool:
    return abs(two.start - one.end) < one.size and abs(two.baseline - one.baseline) < one.size / 2


def _spell_glyph(glyph: Letters) -> str:
    base, *rest = (one.text for one in glyph)
    if rest == ["\u0644"]:  # PDFium turns the ligature of lam and alef around
        return rest[0] + base
    accents = "".join(_ACCENTS.get(one, one) for one in rest)
    return ("i" if base == "\u0131" and accents else base) + accents


def _stretches(glyphs: list[Letters]) -> Iterator[list[Letters]]:
    """Of glyphs that follow each other closely on one line."""
    first = 0
    for number, ((one, *_), (two, *_)) in enumerate(pairwise(glyphs), 1):
        is_in_line = one.ink.angle == two.ink.angle and abs(one.baseline - two.baseline) <= _RISE * max(
            one.size, two.size
        )
        if not is_in_line or not _KERN < _gap(one, two) < _WIDEST_SPACING:
            yield glyphs[first:number]
            first = number
    yield glyphs[first:]


def _gap(one: Character, two: Character) -> float:
    gap = (two.start - one.end) / (max(one.size, two.size) or 1)
    # A glyph may reach far over the next, as an italic f does.
    return max(gap, 0) if one.start + one.size / 8 < two.start and one.drawing is two.drawing else gap


def _are_apart(one: Character, two: Character, spacing: float, ground: Pixels) -> bool:
    if _WITHOUT_SPACES.match(one.text) or _WITHOUT_SPACES.match(two.text):
        return True
    gap, is_same_text = _gap(one, two), one.drawing is two.drawing
    if is_same_text:
        # Ink that reaches past its letter makes the gap look smaller than it is.
        is_far = gap - spacing > (_NUDGE if two.follows_gap and one.ink.right >= one.end - 0.1 else _GAP)
    else:
        is_far = abs(gap - spacing) > 2 * _NUDGE if (one.text + two.text).isdigit() else gap - spacing > _JUMP
    if is_far:
        return True
    return (not is_same_text or gap > _NUDGE) and _is_ruled_between(one, two, ground)


def _is_ruled_between(one: Character, two: Character, ground: Pixels) -> bool:
    """Whether the border of a cell runs between them."""
    left, right = sorted((one.ink.right, two.ink.left))
    corner, along, _, down = np.array(
        Box(left - 2, one.baseline - 0.7 * one.size, right + 2, one.baseline, one.ink.angle).corners
    )
    points = (
        corner
        + np.linspace(0, 1, min(int(right - left) + 6, 100))[:, None, None] * (along - corner)
        + np.arange(4)[:, None] / 3 * (down - corner)
    )
    x, y = np.clip(points.astype(int), 0, np.array(ground.shape[1::-1]) - 1).transpose(2, 0, 1)
    strip = ground[y, x].min(axis=2).astype(int)
    stands_out = np.minimum(strip[0], strip[-1]) - strip > LEAST_CONTRAST
    return bool(stands_out.all(axis=1).any())


def _runs_leftwards(text: str) -> bool:
    return text >= "\u0590" and unicodedata.bidirectional(text[0]) in ("R", "AL")


def _logical(glyphs: list[str]) -> list[str]:
    """Numbers and Latin letters within the word still run from left to right."""
    kinds = "".join("r" if _runs_leftwards(one) else "l" if one[0].isalnum() else "n" for one in glyphs)
    runs = [glyphs[slice(*found.span())] for found in re.finditer("l(?:n*l)*|.", kinds)]
    return [glyph for run in reversed(runs) for glyph in run]
