"""The names of columns, and paths into a nested value: `messages[].content`, `attributes.*`, `choices[0].text`."""

import re
import unicodedata
from functools import lru_cache

_STEP = re.compile(r"\[(?:\*|\d*)\]|(?<![^.])\*(?![^.\[])")


def is_path(name: str) -> bool:
    """Whether it reaches into a list or over all keys. A name that only has dots is a column, and comes back flat."""
    return _STEP.search(name) is not None


def first_key(path: str) -> str:
    return re.split(r"[.\[]", path, maxsplit=1)[0]


def fold_name(name: str) -> str:
    """Letter case, spaces, dashes and underscores do not count."""
    return _fold(name) if len(name) <= 200 else name


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())
