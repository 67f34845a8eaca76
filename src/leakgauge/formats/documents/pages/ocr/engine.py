"""Runs the two models that rapidocr installs.

Its own code can download models, and is never loaded. Nor would it save lines: it does not give the chance of a space,
which the words' boxes need.
"""

from functools import cache
from importlib.metadata import distribution
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from leakgauge.formats.documents.pages.ocr.ink import MARGIN
from leakgauge.formats.documents.pages.ocr.words import Letter
from leakgauge.formats.documents.pages.page import Pixels

_TILE, _OVERLAP = 1440, 96
"""The search takes some 200 bytes for each pixel that it sees at once."""
_LAG = 2.5
"""The model names a letter this many pixels after its middle."""


class Recognized(NamedTuple):
    letters: list[Letter]
    """With the spaces."""

    @property
    def weight(self) -> float:
        """Grows with each sure letter, and falls with each doubtful one."""
        return sum(letter.confidence - 0.8 for letter in self.letters if letter.text.isalnum())


def text_chances(picture: Pixels) -> NDArray[np.float32]:
    """For each pixel, the chance that it lies in the core of a line of text."""
    chances = np.empty(picture.shape[:2], np.float32)
    for top, left in product(range(0, picture.shape[0], _TILE), range(0, picture.shape[1], _TILE)):
        y, x = min(top, _OVERLAP), min(left, _OVERLAP)
        tile = picture[top - y : top + _TILE + _OVERLAP, left - x : left + _TILE + _OVERLAP]
        padded = np.pad(tile, ((0, -tile.shape[0] % 32), (0, -tile.shape[1] % 32), (0, 0)), mode="edge")
        own = chances[top : top + _TILE, left : left + _TILE]
        own[:] = _run("det", padded)[0, y : y + own.shape[0], x : x + own.shape[1]]
    return chances


def recognize(strip: Pixels) -> Recognized:
    """A line is read alone, since padding it to a batch's width would change the result."""
    line = np.pad(strip[MARGIN:-MARGIN], ((0, 0), (0, -strip.shape[1] % 8), (0, 0)), mode="edge")
    chances, alphabet = _run("rec", line), _alphabet()
    best, step = chances.argmax(axis=1), line.shape[1] / len(chances)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    letters, previous = [], 0
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        if index := best[start]:
            confidence, space = chances[start:end, index].max(), chances[previous : start + 1, -1].max()
            letters.append(
                Letter(alphabet[index], float(start + end) / 2 * step - _LAG, float(confidence), float(space))
            )
            previous = end
    return Recognized(letters)


def _run(model: str, picture: Pixels) -> NDArray[np.float32]:
    blue_first = picture[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    result: NDArray[np.float32] = _session(model).run(None, {"x": blue_first})[0][0]
    return result


@cache
def _alphabet() -> list[str]:
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(model: str) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # so that sums are added in one order, whatever the machine's cores
    options.enable_cpu_mem_arena = False  # it would keep the memory of the largest page
    options.log_severity_level = 4
    path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{model}_small.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
