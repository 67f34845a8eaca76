"""Prodigy: a list under `spans`, and the annotator's decision on it under `answer`."""

from collections.abc import Mapping


def is_discarded(cells: Mapping[str, object]) -> bool:
    return cells.get("answer") in ("reject", "ignore")


def is_accepted(cells: Mapping[str, object]) -> bool:
    """A task that was accepted without spans may have no field for them."""
    return cells.get("answer") == "accept"
