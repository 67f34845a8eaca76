"""Tells that two runs read the same originals, whatever their file, order or other columns."""

import hashlib

import pandas as pd

from leakgauge.core.count_frames import build_frame
from leakgauge.core.outcomes import Outcome
from leakgauge.io.storage.hashing import digest


class Originals:
    """A short text's own digest could be guessed, so only its rank among the others is kept."""

    def __init__(self) -> None:
        self._digests: list[tuple[bytes, int]] = []

    def add(self, outcome: Outcome) -> None:
        record = outcome.record
        content = digest([record.text, [cell.value for cell in record.cells]])
        self._digests.append((bytes.fromhex(content)[:12], record.key))

    def digest(self) -> str:
        self._digests.sort()
        return hashlib.sha256(b"".join(content for content, _ in self._digests)).hexdigest()

    def ranks(self) -> pd.DataFrame:
        self._digests.sort()
        frame = pd.DataFrame({"key": [key for _, key in self._digests], "rank": range(len(self._digests))})
        return frame.astype(build_frame("originals", []).dtypes)
