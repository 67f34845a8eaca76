"""Whether the extra that reads pictures is installed."""

from importlib.metadata import version
from importlib.util import find_spec

INSTALL_OCR = "install leakgauge[ocr] to read scans and pictures"


def ocr_version() -> str | None:
    return version("rapidocr") if find_spec("rapidocr") else None
