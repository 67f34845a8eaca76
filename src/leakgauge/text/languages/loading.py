"""Reads the folders of language data."""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from leakgauge.text.languages.vocabulary import Profile, Vocabulary

LanguageData = dict[str, Any]

# The base loader reads every value as a string. The others take the word "no" for False.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_PROFILE = "profile.yaml"


def read_languages(root: Path) -> dict[str, LanguageData]:
    """The content of each folder's YAML files, by the folder's name."""
    languages: dict[str, LanguageData] = {}
    for path in sorted(root.glob("*/*.yaml")):
        if path.name != _PROFILE:
            languages[path.parent.name] = _merge(languages.get(path.parent.name, {}), _read(path))
    return languages


def read_profiles(root: Path) -> dict[str, Profile]:
    return {path.parent.name: Profile.model_validate(_read(path)) for path in sorted(root.glob(f"*/{_PROFILE}"))}


def merge_languages(languages: Iterable[LanguageData]) -> Vocabulary:
    """Joins the lists of one key. A language with a lower `precedence` comes first, and one without comes last."""
    ordered = sorted(languages, key=lambda language: float(language.get("precedence", "inf")))
    merged: LanguageData = reduce(_merge, ordered, {})
    merged.pop("precedence", None)
    return Vocabulary.model_validate(merged)


def _read(path: Path) -> LanguageData:
    with path.open("rb") as file:
        return yaml.load(file, _LOADER) or {}


def _merge(first: Any, second: Any) -> Any:
    if isinstance(first, dict):
        return first | {key: _merge(first[key], value) if key in first else value for key, value in second.items()}
    return f"{first}, {second}" if isinstance(first, str) else first + second
