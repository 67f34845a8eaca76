"""The words of each language. To add a language, add a folder of YAML files under its ISO 639 code.

`Profile` describes the keys of its `profile.yaml`, and `Vocabulary` those of the other files.
"""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from leakgauge.text.languages.vocabulary import Profile, Vocabulary

LanguageData = dict[str, Any]

# The base loader reads every value as a string. The others take the word "no" for False.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_FOLDER = Path(__file__).parent
_PROFILE = "profile.yaml"


def _read(path: Path) -> LanguageData:
    return yaml.load(path.read_bytes(), _LOADER) or {}


def read_languages(root: Path) -> dict[str, LanguageData]:
    """The content of each folder's YAML files, by the folder's name."""
    languages: dict[str, LanguageData] = {}
    for path in sorted(root.glob("*/*.yaml")):
        words = {} if path.name == _PROFILE else _read(path)
        languages[path.parent.name] = _merge(languages.get(path.parent.name, {}), words)
    return languages


def _merge(first: Any, second: Any) -> Any:
    if isinstance(first, dict):
        return first | {key: _merge(first[key], value) if key in first else value for key, value in second.items()}
    return f"{first}, {second}" if isinstance(first, str) else first + second


def merge_languages(languages: Iterable[LanguageData]) -> Vocabulary:
    """Joins the lists of one key. A language with a lower `precedence` comes first, and one without comes last."""
    ordered = sorted(languages, key=lambda words: float(words.get("precedence", "inf")))
    merged: LanguageData = reduce(_merge, ordered, {})
    merged.pop("precedence", None)
    return Vocabulary.model_validate(merged)


def with_english(code: str) -> Vocabulary:
    return merge_languages(_WORDS[one] for one in dict.fromkeys(("en", code)))


_WORDS = read_languages(_FOLDER)

PROFILES = {code: Profile.model_validate(_read(_FOLDER / code / _PROFILE)) for code in _WORDS}
LANGUAGES = {code: merge_languages([words]) for code, words in _WORDS.items()}
ALL_LANGUAGES = merge_languages(_WORDS.values())
"""A record does not say which language it is in, so most rules use the words of all."""
ENGLISH = LANGUAGES["en"]
"""For rules that follow English grammar."""
BESIDES_ENGLISH = {code: words for code, words in LANGUAGES.items() if code != "en" and PROFILES[code].supported}
