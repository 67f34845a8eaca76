"""Reads a picture as a viewer shows it. Nothing but its pixels is taken."""

import io
import math
import struct
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile

from leakgauge.formats.documents.pages.page import Pixels
from leakgauge.formats.documents.pages.reading import Pages
from leakgauge.formats.documents.pages.unread import read_picture
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits

# Image.open would try other formats, and warn of a large picture before its size could be checked here.
_OPENERS: dict[bytes, Callable[[io.BytesIO], Image.Image]] = {
    b"\x89P": PngImageFile,
    b"\xff\xd8": JpegImageFile,
    b"II": TiffImageFile,
    b"MM": TiffImageFile,
}
_TAGS = ExifTags.Base
_DESCRIBING_TAGS = {
    _TAGS.DocumentName,
    _TAGS.ImageDescription,
    _TAGS.Make,
    _TAGS.Model,
    _TAGS.PageName,
    _TAGS.Software,
    _TAGS.DateTime,
    _TAGS.Artist,
    _TAGS.HostComputer,
}
_FIRST_PRIVATE_TAG = 700
_TECHNICAL = {"dpi", "aspect", "gamma", "srgb", "chromaticity", "transparency", "interlace", "loop", "bbox"}
_TECHNICAL |= {"duration", "blend", "disposal", "default_image"}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""ImageOps.exif_transpose would also write the EXIF anew, which fails on some cameras' tags."""
_LONG_SIDE_INCHES = 11.7


def read(content: bytes, pages: Pages) -> None:
    if not (opener := _OPENERS.get(content[:2])):
        raise RowError("is not a PNG, JPEG or TIFF picture")
    # Pillow warns of faults in the metadata, which is not kept.
    with warnings.catch_warnings(action="ignore"), opener(io.BytesIO(content)) as file:
        frames = list(_page_frames(file, pages))  # all headers are checked before any page is decoded
        for frame in frames:
            file.seek(frame)
            pages.skipped[Skip.METADATA] += _count_metadata(file, decoded=False)
            picture, dpi = _shown(file)
            pages.skipped[Skip.METADATA] += _count_metadata(file, decoded=True)
            pages.add(read_picture(picture, dpi))


def _page_frames(file: Image.Image, pages: Pages) -> Iterator[int]:
    if not isinstance(file, TiffImageFile):
        _check_size(*file.size)
        pages.skipped[Skip.PICTURE] += _count_further_pictures(file)
        yield 0
        return
    for frame in range(limits.PAGES + 1):
        try:
            file.seek(frame)
        except EOFError:
            return
        if frame and file.tag_v2.get(_TAGS.NewSubfileType, 0) & 0b101:  # a thumbnail or a mask
            pages.skipped[Skip.PICTURE] += 1
        else:
            _check_size(*_square_size(file))
            yield frame
    raise RowError(f"has more than the limit of {limits.PAGES:,} pages")


def _check_size(width: int, height: int) -> None:
    if width * height > limits.SCAN_PIXELS or max(width, height) > limits.SCAN_SIDE:
        raise RowError(limits.SCAN_TOO_LARGE)


def _count_further_pictures(file: Image.Image) -> int:
    if not isinstance(file, JpegImageFile):
        return int(getattr(file, "n_frames", 1)) - 1
    thumbnails = sum(b"\xff\xd8\xff" in segment for name, segment in file.applist if name in ("APP0", "APP1", "APP13"))
    return thumbnails + ("mp" in file.info)  # a second view, or a map of depth or brightness


def _count_metadata(file: Image.Image, *, decoded: bool) -> int:
    """A PNG may have some after its pixels, and decoding a TIFF changes its tags."""
    if isinstance(file, PngImageFile):
        return len(file.info.keys() - _TECHNICAL) if decoded else 0
    if decoded:
        return 0
    if isinstance(file, TiffImageFile):
        return int(any(tag in _DESCRIBING_TAGS or tag >= _FIRST_PRIVATE_TAG for tag in file.tag_v2))
    return sum(name not in ("APP0", "APP14") for name, _ in getattr(file, "applist", ()))


def _resolution(file: Image.Image) -> tuple[float, float]:
    across, down = map(float, file.info.get("dpi") or file.info.get("resolution") or (1, 1))
    return (across, down) if across > 0 and down > 0 and 1 / 4.5 < across / down < 4.5 else (1, 1)


def _orientation(file: Image.Image) -> int:
    try:
        return int(file.getexif().get(_TAGS.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, struct.error):  # a viewer shows a picture whose EXIF is damaged
        return 1


def _square_size(file: Image.Image) -> tuple[int, int]:
    """A fax's pixels are twice as high as they are wide."""
    across, down = _resolution(file)
    if isinstance(file, TiffImageFile) and _orientation(file) > 4:  # its size is given as it is shown
        across, down = down, across
    finest = max(across, down)
    return round(file.width * finest / across), round(file.height * finest / down)


def _shown(file: Image.Image) -> tuple[Pixels, float]:
    size, stated = _square_size(file), max(_resolution(file))
    _check_size(*size)
    file.load()  # which turns a TIFF upright
    picture = _on_white(file)
    if picture.size != size:
        picture = picture.resize(size, Image.Resampling.BILINEAR)
    if (turn := _TURNS.get(_orientation(file))) is not None:
        picture = picture.transpose(turn)
    return np.array(picture), _plausible_dpi(stated, size)


def _on_white(file: Image.Image) -> Image.Image:
    if file.mode[0] in "IF":
        file = _eight_bits(file)
    if not file.has_transparency_data:
        return file if file.mode == "RGB" else file.convert("RGB")
    white, layer = Image.new("RGB", file.size, "white"), file if file.mode == "RGBA" else file.convert("RGBA")
    white.paste(layer, mask=layer)
    return white


def _eight_bits(file: Image.Image) -> Image.Image:
    """Pillow would cut off the values above 255. Scanners often fill only 12 of the 16 bits."""
    values = np.nan_to_num(np.array(file, np.float32), copy=False, posinf=0).clip(0)
    hidden = values == file.info.get("transparency", -1)
    values *= 255 / max(2 ** math.ceil(math.log2(max(values.max(), 1))) - 1, 1)
    grey = values.clip(0, 255, out=values).astype(np.uint8)
    if isinstance(file, TiffImageFile) and file.tag_v2.get(_TAGS.PhotometricInterpretation) == 0:
        grey = 255 - grey
    grey[hidden] = 255
    return Image.fromarray(grey)


def _plausible_dpi(stated: float, size: tuple[int, int]) -> float:
    """Cameras state 72, whatever they show. A large picture is then taken for a page, and a small one for a screen."""
    if 100 <= round(stated) <= 1200 and math.sqrt(size[0] * size[1]) / stated < 2 * _LONG_SIDE_INCHES:
        return round(stated, 1)
    return max(96, round(min(max(size), 1.6 * min(size)) / _LONG_SIDE_INCHES))
