"""The words of each language. To add a language, add a folder of YAML files; `Vocabulary` describes their keys."""

from pathlib import Path

from leakgauge.text.languages.loading import merge_languages, read_languages, read_profiles

_LANGUAGES = read_languages(Path(__file__).parent)

PROFILES = read_profiles(Path(__file__).parent)
ALL_LANGUAGES = merge_languages(_LANGUAGES.values())
"""A record does not say which language it is in, so most rules use the words of all."""
ENGLISH = merge_languages([_LANGUAGES["en"]])
"""For rules that follow English grammar, and for the words that surrogates are drawn from."""
