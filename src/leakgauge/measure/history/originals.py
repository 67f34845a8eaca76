"""Tells that two runs read the same originals, whatever their file, order or other columns."""

import hashlib

import pandas as pd

from leakgauge.measure.counts.frames import build_frame
from leakgauge.model.outcomes import Outcome
from leakgauge.storage.hashing import digest


class Originals:
    """A short text's own digest could be guessed, so only its rank among the others is kept."""

    def __init__(self) -> None:
        self._digests: list[tuple[bytes, int]] = []

    def add(self, outcome: Outcome) -> None:
        document = outcome.document
        content = digest([document.text, [cell.value for cell in document.cells]])
        self._digests.append((bytes.fromhex(content)[:12], document.key))

    def digest(self) -> str:
        self._digests.sort()
        return hashlib.sha256(b"".join(content for content, _ in self._digests)).hexdigest()

    def ranks(self) -> pd.DataFrame:
        self._digests.sort()
        frame = pd.DataFrame({"key": [key for _, key in self._digests], "rank": range(len(self._digests))})
        return frame.astype(build_frame("originals", []).dtypes)
