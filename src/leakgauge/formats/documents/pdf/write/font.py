"""A TrueType font that shows nothing, for a layer of text that can be searched."""

import struct

ADVANCE, ASCENT, DESCENT = 500, 930, -260
"""In thousandths of the font's size. A glyph is as high as the box of its word."""


def blank_font() -> bytes:
    """Its glyph 1 is a line without area, from which viewers take the size of a selection."""
    bounds = (0, DESCENT, ADVANCE, ASCENT)
    glyph = struct.pack(">5h2H2B4h", 1, *bounds, 1, 0, 1, 1, 0, ADVANCE, DESCENT, ASCENT - DESCENT)
    tables = {
        b"glyf": glyph,
        b"head": struct.pack(">4I2H2q4h2H3h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, 1000, 0, 0, *bounds, 0, 8, 2, 0, 0),
        b"hhea": struct.pack(">I3hH11hH", 1 << 16, ASCENT, DESCENT, 0, ADVANCE, 0, 0, ADVANCE, 1, *[0] * 7, 2),
        b"hmtx": struct.pack(">4H", ADVANCE, 0, ADVANCE, 0),
        b"loca": struct.pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": struct.pack(">I14H", 1 << 16, 2, 2, 1, 0, 0, 1, *[0] * 8),
    }
    index, body = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        index += struct.pack(">4s3I", tag, _checksum(padded), 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    at = len(index) + len(glyph) + 8  # the field of `head` that balances the whole file's checksum
    font = index + body
    return font[:at] + ((0xB1B0AFBA - _checksum(font)) % 2**32).to_bytes(4) + font[at + 4 :]


def _checksum(table: bytes) -> int:
    return int(sum(struct.unpack(f">{len(table) // 4}I", table)) % 2**32)
