"""The share of a run's text in each language."""

from collections.abc import Mapping

from leakgauge.model.metrics.languages import LanguageShares
from leakgauge.text.languages.identify import SUPPORTED, count_languages

_NO_LANGUAGE = ""


def count_characters(text: str) -> Mapping[str, int]:
    """By language, and adding up to the text's length."""
    return count_languages(text) or {_NO_LANGUAGE: len(text)}


def language_shares(characters: Mapping[str, int]) -> LanguageShares:
    total = sum(characters.values())
    largest_first = sorted(characters.keys() - {_NO_LANGUAGE}, key=lambda code: (-characters[code], code))
    return LanguageShares(
        languages={code: characters[code] / total for code in largest_first},
        unsupported_languages=[code for code in largest_first if code not in SUPPORTED],
    )
