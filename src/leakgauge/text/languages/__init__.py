"""The words of each language. To add a language, add a folder of YAML files.

`Profile` describes the keys of its `profile.yaml`, and `Vocabulary` those of the other files.
"""

from pathlib import Path

from leakgauge.text.languages.loading import merge_languages, read_languages, read_profiles
from leakgauge.text.languages.vocabulary import Vocabulary

_DATA = read_languages(Path(__file__).parent)

PROFILES = read_profiles(Path(__file__).parent)
LANGUAGES = {code: merge_languages([_DATA.get(code, {})]) for code in PROFILES}
ALL_LANGUAGES = merge_languages(_DATA.values())
"""A record does not say which language it is in, so most rules use the words of all."""
ENGLISH = LANGUAGES["en"]
"""For rules that follow English grammar."""
BESIDES_ENGLISH = {code: words for code, words in LANGUAGES.items() if code != "en" and PROFILES[code].supported}


def with_english(code: str) -> Vocabulary:
    return merge_languages(_DATA.get(one, {}) for one in dict.fromkeys(("en", code)))
