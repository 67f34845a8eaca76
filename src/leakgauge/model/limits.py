"""Bounds on what is read, well above real use."""

from leakgauge.errors import InputError

TEXT_CHARACTERS = 5_000_000
ROW_CHARACTERS = 20_000_000
LINE_BYTES = 1_000_000
"""Of a stream, where one line holds up all that follow it."""
ROW_CELLS = 50_000
NESTING = 100
UNPACKED_BYTES = 64 * 2**20
UNPACKED_RATIO = 100
DOCUMENT_BYTES = 256 * 2**20
PAGES = 2_000
PAGE_ITEMS = 500_000
PICTURE_PIXELS = 200_000_000
SCAN_PIXELS = 50_000_000
"""Of a PNG, a JPEG or a TIFF's page. An A4 page at 600 dpi has 35 million."""
SCAN_SIDE = 32_000
MARKUP_NODES = 2_000_000
"""Parsed, each tag or attribute takes some 200 bytes, however short it is."""

DOCUMENT_TOO_LARGE = f"is larger than the limit of {DOCUMENT_BYTES // 2**20} MiB"
UNPACKS_TOO_FAR = f"has text and markup that unpack to more than the limit of {UNPACKED_BYTES // 2**20} MiB"
TOO_MUCH_MARKUP = f"has more than the limit of {MARKUP_NODES:,} tags and attributes"
SCAN_TOO_LARGE = f"is a picture with more than the limit of {SCAN_PIXELS:,} pixels, or {SCAN_SIDE:,} on a side"
PAGE_TOO_FULL = f"has a page with more than the limit of {PAGE_ITEMS:,} drawings or characters"


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    """A large file may unpack to more than UNPACKED_BYTES, at a ratio that real data has."""
    if unpacked > max(UNPACKED_BYTES, packed * UNPACKED_RATIO):
        raise InputError(
            f"{name} unpacks to more than the limit of {UNPACKED_BYTES // 2**20} MiB or {UNPACKED_RATIO} times "
            "its size, whichever is larger; unpack or split it first."
        )


def too_long(limit: int) -> str:
    return f"is longer than the limit of {limit:,} characters"
