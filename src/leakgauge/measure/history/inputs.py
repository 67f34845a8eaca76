"""Tell a series' inputs apart without keeping their names, which may be people's."""

import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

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
