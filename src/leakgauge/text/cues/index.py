"""Finds the cue phrases in a text in one pass, however their words are joined."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import ahocorasick

from leakgauge.text.cues.phrases import CUES, Cue
from leakgauge.text.view import NormalizedView

Position = Literal["anywhere", "keys", "whole_keys", "numbered"]

_POSITIONS: tuple[Position, ...] = ("anywhere", "keys", "whole_keys", "numbered")
_NUMBER_WORDS = ("number", "num", "no", "nr", "id")


@dataclass(frozen=True)
class Phrase:
    cue: Cue
    position: Position


def find_phrases(view: NormalizedView) -> Iterator[tuple[int, int, list[Phrase]]]:
    """Each phrase that stands as whole words or ends a camelCase key. Of those that end together, the longest first."""
    text, letters = view.text, view.letters
    for last, (length, phrases) in _automaton().iter(letters + " "):
        start = last - length
        if start == 0 or letters[start - 1] == " " or (text[start].isupper() and text[start - 1].islower()):
            yield start, last, phrases


@cache
def _automaton() -> Any:
    spellings: dict[str, list[Phrase]] = {}
    for cue in CUES:
        for position in _POSITIONS:
            for phrase in getattr(cue, position).split():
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
