"""Finds the cue phrases in a text in one pass, however their words are joined."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

import ahocorasick

from leakgauge.detect.cues.kinds import CUES, Cue
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.languages.vocabulary import CuePosition
from leakgauge.text.view import NormalizedView

_NUMBER_WORDS = ("number", "num", "no", "nr", "id")


@dataclass(frozen=True)
class Phrase:
    cue: Cue
    position: CuePosition


def find_phrases(view: NormalizedView) -> list[tuple[int, int, list[Phrase]]]:
    """Each phrase that stands as whole words or ends a camelCase key. Of those that end together, the longest first."""
    if view.phrases is None:
        view.phrases = list(_scan(view))
    return view.phrases


def _scan(view: NormalizedView) -> Iterator[tuple[int, int, list[Phrase]]]:
    text, letters = view.text, view.letters
    for last, (length, phrases) in _automaton().iter(letters + " "):
        start = last - length
        if start == 0 or letters[start - 1] == " " or (text[start].isupper() and text[start - 1].islower()):
            yield start, last, phrases


@cache
def _automaton() -> Any:
    spellings: dict[str, list[Phrase]] = {}
    if unknown := ALL_LANGUAGES.cues.keys() - CUES.keys():
        raise ValueError(f"A language lists phrases for cues that do not exist: {', '.join(sorted(unknown))}.")
    for name, cue in CUES.items():
        for position in get_args(CuePosition):
            for phrase in ALL_LANGUAGES.cues.get(name, {}).get(position, ()):
                joined = phrase.replace("_", "")
                for spelling in dict.fromkeys((phrase.replace("_", " "), joined)):
                    if len(spelling) > 2 or spelling == phrase:
                        spellings.setdefault(spelling, []).append(Phrase(cue, position))
                if position in ("anywhere", "numbered"):
                    for word in _NUMBER_WORDS:
                        spellings.setdefault(joined + word, []).append(Phrase(cue, "keys"))
    automaton = ahocorasick.Automaton()
    for spelling, phrases in spellings.items():
        automaton.add_word(spelling + " ", (len(spelling), phrases))
    automaton.make_automaton()
    return automaton
