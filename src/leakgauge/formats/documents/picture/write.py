"""New picture files, which hold pixels and their resolution and nothing else."""

from collections.abc import Iterable
from typing import IO, Any

from PIL.TiffImagePlugin import AppendingTiffWriter

from leakgauge.formats.documents.pages.paint import paint
from leakgauge.formats.documents.pages.sheet import EditedPage


def write_png(stream: IO[bytes], pages: Iterable[EditedPage]) -> None:
    (page,) = pages
    _save(stream, page, "PNG")


def write_jpeg(stream: IO[bytes], pages: Iterable[EditedPage]) -> None:
    (page,) = pages
    _save(stream, page, "JPEG", quality=90)


def write_tiff(stream: IO[bytes], pages: Iterable[EditedPage]) -> None:
    """The stream is read too, as each page is linked to the one before."""
    with AppendingTiffWriter(stream) as tiff:
        for page in pages:
            _save(tiff, page, "TIFF", compression="tiff_adobe_deflate")
            tiff.newFrame()


def _save(stream: Any, page: EditedPage, kind: str, **options: Any) -> None:
    paint(page).picture.save(stream, kind, dpi=(page.sheet.dpi, page.sheet.dpi), **options)
