"""The files that commit 5f5e111 stored, and a comparison that allows additions."""

import json
from pathlib import Path

RELEASE = Path(__file__).parents[1] / "compatibility" / "5f5e111"


def recorded(name):
    return json.loads((RELEASE / name).read_bytes())


def differences(released, today, path=""):
    """Where `today` lacks or changes something of `released`. A mapping may gain keys."""
    if isinstance(released, dict) and isinstance(today, dict):
        return [
            difference
            for key, value in released.items()
            for difference in (differences(value, today[key], f"{path}/{key}") if key in today else [f"{path}/{key}"])
        ]
    return [] if today == released else [f"{path}: {released!r} became {today!r}"]
