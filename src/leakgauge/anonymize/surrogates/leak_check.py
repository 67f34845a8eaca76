"""What a surrogate must not be: a value of its record, or text that holds one."""

from collections.abc import Iterable

from leakgauge.text.normalization import FoldedText, fold, words
from leakgauge.text.search import Needles

# From this length on, a value counts however it is spaced and wherever it stands in a word.
_MIN_LENGTH_INSIDE_WORD = 7


def compact(value: str) -> str:
    """The letters and digits, folded; all of the value if it has none."""
    folded = fold(value)
    return "".join(words(folded)) or folded


class LeakCheck:
    def __init__(self, values: Iterable[str]) -> None:
        folded = {fold(value) for value in values} - {""}
        self.words = frozenset(word for value in folded for word in words(value))
        self._compact = {"".join(words(value)) or value for value in folded}
        # With an age of 12 in the record, the 12th of a month must still be a possible date.
        self._spelled = Needles(value for value in folded if words(value) and not (value.isdigit() and len(value) < 3))
        self._unspaced = Needles(value for value in self._compact if len(value) >= _MIN_LENGTH_INSIDE_WORD)

    def is_safe(self, surrogate: str) -> bool:
        text = FoldedText.of(surrogate)
        letters = "".join(words(text.folded)) or text.folded.strip()
        if not letters or letters in self._compact or any(self._unspaced.find_in(letters)):
            return False
        # "Johnson" would show a John, but "Lisa" does not show a Li.
        return not any(
            text.is_word_edge(start) and (len(value) > 2 or text.is_word_edge(end))
            for value, start, end in self._spelled.find_in(text.folded)
        )
