"""Whether a record's id shows a value, however either is spelt, and which ids are of one kind."""

import re
from functools import lru_cache

from leakgauge.model.labels import is_direct, root
from leakgauge.text.normalization import fold

_PART = re.compile(r"\d+|[^\W\d_]+")
_LONG_NUMBER = re.compile(r"\d{6,}")
_LONGEST_ID = 1000
_DISTINCTIVE = 5
"""Fewer characters than these match by chance: some row's id is another's age."""
_UNIQUE_DIGITS = 8


def shows(name: str, label: str, value: str) -> bool:
    """For a value of the id's own row."""
    id_parts, value_parts = _parts(name[:_LONGEST_ID]), _parts(value)
    shorter, longer = sorted((_joined(id_parts), _joined(value_parts)), key=len)
    if not shorter:
        return False
    if len(shorter) >= _DISTINCTIVE and shorter in longer:
        return True
    if shorter == longer:
        return is_direct(label) or not shorter.isdecimal()
    if root(label) == "person":  # as in nvance61
        words = (word for word in value_parts if word.isalpha())
        return any(
            (len(word) > 2 and word in id_parts) or (len(word) > 4 and word in "".join(id_parts)) for word in words
        )
    numbers = [[part.lstrip("0") for part in parts if part.isdecimal()] for parts in (id_parts, value_parts)]
    if root(label) == "identifier" and numbers[0] == numbers[1] and len("".join(numbers[0])) > 2:  # P-417 and MRN 417
        return True
    return not set(_long_numbers(name)).isdisjoint(_long_numbers(value)) and is_direct(label)


def may_overlap_by_chance(name: str, value: str) -> bool:
    """A short number for an id merely runs inside a longer one, as 48213 does in 4154821390."""
    digits, numbers = _joined(_parts(name[:_LONGEST_ID])), [part for part in _parts(value) if part.isdecimal()]
    is_whole = digits in (number.lstrip("0") for number in (*numbers, "".join(numbers)))
    return _DISTINCTIVE <= len(digits) < _UNIQUE_DIGITS and digits in "".join(numbers) and not is_whole


def is_distinctive(name: str) -> bool:
    return len("".join(_parts(name))) >= _DISTINCTIVE


def keys_of(value: str) -> list[str]:
    """An id and a value of another row are the same if they share one. Among so many, a part of one proves nothing."""
    parts = _parts(value[:_LONGEST_ID])
    numbers = _long_numbers(value) if sum(map(str.isdecimal, parts)) == 1 else []
    return [key for key in (_joined(parts), *numbers) if len(key) >= _DISTINCTIVE]


def shape_of(name: str) -> str:
    """MRN-0000 for MRN-4711, and Aa Aa for a name."""
    if any(map(str.isdecimal, name)):
        return re.sub(r"\d", "0", name)
    return re.sub(r"[^\W_]+", lambda word: "Aa" if word[0][0].isupper() else "a", name)


@lru_cache(maxsize=256)
def _parts(value: str) -> tuple[str, ...]:
    return tuple(_PART.findall(value.lower() if value.isascii() else fold(value)))


def _joined(parts: tuple[str, ...]) -> str:
    """A spreadsheet drops the zeros before a number."""
    return "".join(parts).lstrip("0")


def _long_numbers(value: str) -> list[str]:
    return _LONG_NUMBER.findall(" ".join(part.lstrip("0") for part in _parts(value)))
