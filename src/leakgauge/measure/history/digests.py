"""Tell whether two runs read the same input, without keeping its name or its texts, which may be people's."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
from filelock import FileLock

from leakgauge.measure.figures.counting import build_frame
from leakgauge.model.outcomes import Outcome
from leakgauge.sample import SAMPLE
from leakgauge.storage.files import home, private_folder, write_atomically
from leakgauge.storage.hashing import digest

# A year of this century, with the day and month before it, or the rest of a date and time after it.
_DATE = re.compile(r"(?<!\d)(?:\d\d?[-_.]?\d\d?[-_.]?)?20\d\d(?:[-_./T: ]?\d\d)*(?!\d)")


def digest_input(path: Path, text_columns: Sequence[str]) -> str:
    """Of the file, folder or pattern as it was named. Neither its content nor a date in its name counts."""
    absolute = os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 (a link to the latest export stays one)
    return digest([_salt(), _DATE.sub("DATE", absolute), list(text_columns)])


def _salt() -> str:
    """`metrics.json` is shared, and without a salt anyone could test guesses at the name."""
    path = private_folder(home() / "history") / ".salt"
    with FileLock(path.with_name(".salt.lock"), mode=0o600):
        if not path.exists():
            write_atomically(path, f"leakgauge-salt-v1:{secrets.token_hex(32)}\n".encode())
    return path.read_bytes().hex()


def digest_sample() -> str:
    """What `Originals` gives for the bundled sample, wherever it is installed."""
    lines = SAMPLE.read_bytes().splitlines()
    return _digest_in_any_order(_digest_record(json.loads(line)["text"], []) for line in lines)


def _digest_record(text: str, cells: Sequence[object]) -> bytes:
    return bytes.fromhex(digest([text, cells]))[:12]


def _digest_in_any_order(records: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(sorted(records))).hexdigest()


class Originals:
    """A short text's own digest could be guessed, so only its rank among the others is kept."""

    def __init__(self) -> None:
        self._digests: list[tuple[bytes, int]] = []

    def add(self, outcome: Outcome) -> None:
        document = outcome.document
        self._digests.append((_digest_record(document.text, [cell.value for cell in document.cells]), document.key))

    def digest(self) -> str:
        return _digest_in_any_order(content for content, _ in self._digests)

    def ranks(self) -> pd.DataFrame:
        self._digests.sort()
        frame = pd.DataFrame({"key": [key for _, key in self._digests], "rank": range(len(self._digests))})
        return frame.astype(build_frame("originals", []).dtypes)
