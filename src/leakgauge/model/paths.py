"""Paths into a JSON value: `messages[].content`, `attributes.*`, `choices[0].text`."""

import re

_STEP = re.compile(r"\[(?:\*|\d*)\]|(?<![^.])\*(?![^.\[])")


def is_path(name: str) -> bool:
    """Whether it reaches into a list or over all keys. A name that only has dots is a column, and comes back flat."""
    return _STEP.search(name) is not None


def first_key(path: str) -> str:
    return re.split(r"[.\[]", path, maxsplit=1)[0]
