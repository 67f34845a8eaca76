"""The invisible text of one page."""

import math
import re
from collections.abc import Sequence

from leakgauge.formats.documents.pages.page import Box, Point
from leakgauge.formats.documents.pages.paint.letters import BASELINE, SIZE, Run
from leakgauge.formats.documents.pdf.write.font import ADVANCE

# In sizes of the font. Readers join words that stand closer, and take letters that do for one printed twice.
_LEAST_SPACE, _LEAST_ADVANCE = 0.22, 0.13
_MOST_IN_A_GLYPH = 8
_MOST_SKEW = 10  # degrees
_LAST_CODE = 0xFFFF
_NO_CHARACTER = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def text_layer(runs: Sequence[Run], pixels: tuple[int, int], scale: float) -> tuple[bytes, bytes]:
    """The content that shows the runs in the font /F, and that font's ToUnicode map. The scale is points a pixel."""
    codes = {"\ufffd": 1, " ": 32}
    runs = [Run(text, _levelled(box, (pixels[0] / 2, pixels[1] / 2))) for text, box in runs]
    lines = ["BT 3 Tr"]
    for number, (text, box) in enumerate(runs):
        size = max(box.height * SIZE * scale, 1)
        width = box.width * scale
        if number + 1 < len(runs) and _is_beside(box, following := runs[number + 1].box):
            width = max(min(width, (following.left - box.left) * scale - _LEAST_SPACE * size), width / 4)
        width = max(width, 0.1)
        glyphs = _glyphs(_NO_CHARACTER.sub("\ufffd", text), width / size)
        size = max(min(size, width / len(glyphs) / _LEAST_ADVANCE), 0.01)
        x, y = box._replace(top=box.top + BASELINE * box.height).corners[0]
        cos, sin = math.cos(math.radians(box.angle)), math.sin(math.radians(box.angle))
        shown = "".join(f"{_code(codes, glyph):04X}" for glyph in [*glyphs, " "])
        lines.append(
            f"/F {size:.3f} Tf {100_000 * width / len(glyphs) / size / ADVANCE:.2f} Tz "
            f"{cos:.5f} {-sin:.5f} {sin:.5f} {cos:.5f} {x * scale:.2f} {(pixels[1] - y) * scale:.2f} Tm "
            f"<{shown}> Tj"
        )
    return "\n".join([*lines, "ET"]).encode(), _to_unicode(codes)


def _levelled(box: Box, middle: Point) -> Box:
    """pdftotext breaks up skewed words and lines, so a word moves to its line's level, by half its height at most."""
    level = round(box.angle / 90) * 90
    if abs(box.angle - level) > _MOST_SKEW:
        return box
    around = Box.around(box.corners, level)
    across, down = (around.left + around.right) / 2, (around.top + around.bottom) / 2
    drift = (across - Box.around([middle], level).left) * math.tan(math.radians(box.angle - level))
    width, height = box.width / 2, box.height / 2
    down -= min(max(drift, -height), height)
    return Box(across - width, down - height, across + width, down + height, level)


def _is_beside(box: Box, other: Box) -> bool:
    return box.angle == other.angle and box.left < other.left and box.top < (other.top + other.bottom) / 2 < box.bottom


def _glyphs(text: str, room: float) -> list[str]:
    """In a tight place one glyph stands for several characters, as a smaller font would take it out of its line."""
    step = min(math.ceil(len(text) / max(room // _LEAST_ADVANCE, 1)), _MOST_IN_A_GLYPH)
    return [text[at : at + step] for at in range(0, len(text), step)]


def _code(codes: dict[str, int], glyph: str) -> int:
    if glyph not in codes and 32 + len(codes) <= _LAST_CODE:
        codes[glyph] = 32 + len(codes)
    return codes.get(glyph, 1)


def _to_unicode(codes: dict[str, int]) -> bytes:
    pairs = [f"<{code:04X}> <{glyph.encode('utf-16-be').hex()}>" for glyph, code in codes.items()]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange",
    ]
    for at in range(0, len(pairs), 100):  # the most that a block may hold
        block = pairs[at : at + 100]
        lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
    return "\n".join([*lines, "endcmap CMapName currentdict /CMap defineresource pop end end"]).encode()
