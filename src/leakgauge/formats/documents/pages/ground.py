"""Tells a picture's plain lines and backgrounds from all that could say something."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from leakgauge.formats.documents.pages.page import Box, Pixels


class Plain(NamedTuple):
    picture: Pixels
    blanked: NDArray[np.bool]
    """For each pixel, whether it lies in an area that was blanked."""
    areas: int


def keep_plain(picture: Pixels, dpi: float, read: Sequence[Box] = ()) -> Plain:
    """Inside the boxes of the words that were `read`, and nowhere else, the picture's own pixels stay."""
    mask = Image.new("1", picture.shape[1::-1])
    for box in read:
        ImageDraw.Draw(mask).polygon(box.corners, fill=1)
    kept = np.array(mask)
    blanked = (picture.min(axis=2) < 160) & ~kept
    return Plain(np.where(kept[:, :, None], picture, np.uint8(255)), blanked, int(blanked.any()))
