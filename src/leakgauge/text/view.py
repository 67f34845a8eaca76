"""A text as recognizers and models read it, and the way back to the original's offsets."""

import re
import string
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.markup import find_markup
from leakgauge.text.normalization import Edit, find_edits, lower_same_length, plain_characters

_HINT = re.compile(r" \w \w ")
_CHARACTER = r"[^\W_\u2e80-\ud7ff]"
_RUN = re.compile(rf"(?<![\w'.,/-]){_CHARACTER}(?: {{1,3}}(?:{_CHARACTER}(?![\w']|[.,/-]\d)|[-@./](?= \w\b)))++")
_THREE_IN_A_ROW = re.compile(r"\w \w \w")
_GAP = re.compile(" +")
_WORD = re.compile(r"\w+")
_SEQUENCES = f"{string.ascii_lowercase} {string.digits} {string.digits[::-1]}"
_FEWEST_CHARACTERS = 4
# A shorter row of digits is more often a row of scores.
_FEWEST_DIGITS = 7


def find_letter_spacing(text: str) -> Iterator[Edit]:
    """Joins what OCR or a form's boxes have spaced out, as `N o r a`. A wider gap or a capital begins the next word."""
    if not _HINT.search(text):
        return
    # A name that is spelt out has a recognizer of its own, which needs the spaces.
    is_spelling = not ALL_LANGUAGES.spelling_context.isdisjoint(_WORD.findall(text.lower()))
    for run in _RUN.finditer(text):
        joined = run[0].replace(" ", "")
        is_spelt_name = is_spelling and joined.isascii() and joined.isalpha()
        if is_spelt_name or not _is_a_value(joined) or not _THREE_IN_A_ROW.search(run[0]):
            continue
        is_email = "@" in joined
        for gap in _GAP.finditer(text, *run.span()):
            before, after = text[gap.start() - 1], text[gap.end()]
            begins_word = before.islower() and (after.isupper() or after.isdigit()) and not is_email
            if len(gap[0]) > 1 or not begins_word:
                yield gap.start() + (len(gap[0]) > 1), gap.end(), ""


def _is_a_value(joined: str) -> bool:
    if joined.lower() in _SEQUENCES or set(joined) <= set("01"):
        return False
    return len(joined) >= (_FEWEST_DIGITS if joined.isdigit() else _FEWEST_CHARACTERS)


Stretch = tuple[int, int]

_NOT_LETTERS = string.punctuation + string.digits + string.whitespace + "“”„«»—…•°"
_TO_SPACES = str.maketrans(_NOT_LETTERS, " " * len(_NOT_LETTERS))
_NUMBER = re.compile(r"[0-9](?:[^0-9]{0,6}+[0-9])*+")
_WITHOUT_OUTER_SPACE = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_NO_DIGITS = str.maketrans("", "", string.digits)


class NormalizedView:
    """Also holds what the recognizers' pre-checks share, so that it is worked out once."""

    def __init__(self, original: str, literal: Collection[int] = ()) -> None:
        """`literal` holds the places of backslashes that are known to escape nothing."""
        self._literal = literal
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._sources: list[Stretch] = []
        self._original = original
        self._markup: list[Stretch] = []
        self.text = self._apply_edits(plain_characters(original))
        self.lower = lower_same_length(self.text)
        self.letters = self.lower.translate(_TO_SPACES)
        """`lower`, with a space for every digit and punctuation mark."""
        self.words = frozenset(self.letters.split())
        self._numbers = [
            (*match.span(), len(match[0]) - len(match[0].translate(_NO_DIGITS)))
            for match in _NUMBER.finditer(self.text)
        ]
        self._sizes = sorted({0, *(digits for _, _, digits in self._numbers)})
        self.most_digits = self._sizes[-1]
        """In one number, whose digits may lie a few characters apart."""
        self.phrases: list[Any] | None = None
        """The cue phrases, once `find_phrases` has looked for them."""
        self._around: dict[tuple[int, int], list[Stretch]] = {}

    def around_numbers(self, digits: int, margin: int) -> list[Stretch]:
        """Disjoint stretches of whole words that hold each number of so many digits, and `margin` more characters."""
        # Most recognizers ask for the same few numbers.
        key = self._sizes[bisect_left(self._sizes, digits)] if digits <= self.most_digits else digits, margin
        if key not in self._around:
            numbers = [(start, end) for start, end, count in self._numbers if count >= digits]
            self._around[key] = self.widen(numbers, margin)
        return self._around[key]

    def widen(self, stretches: Iterable[Stretch], margin: int) -> list[Stretch]:
        """The sorted stretches, grown by `margin` and on to the next space, and joined where they meet."""
        wide: list[Stretch] = []
        done = 0
        for start, end in stretches:
            if end + margin <= done:
                continue
            first = self.text.rfind(" ", done, max(start - margin, 0)) + 1
            if wide and first <= done:
                first = wide.pop()[0]
            space = self.text.find(" ", end + margin)
            done = len(self.text) if space < 0 else space + 1
            wide.append((first, done))
        return wide

    def to_original(self, span: Span) -> Span:
        if not self._sources:
            return span
        start, end = span.start, span.end
        if (index := bisect_right(self._starts, start) - 1) >= 0:
            source_start, source_end = self._sources[index]
            start = source_start if start < self._ends[index] else source_end + start - self._ends[index]
        if (index := bisect_left(self._starts, end) - 1) >= 0:
            end = self._sources[index][1] + max(end - self._ends[index], 0)
        return Span(start, end, span.label, span.score)

    def to_original_parts(self, span: Span) -> Iterator[Span]:
        """As `to_original`, but in one part on each side of any markup inside the span, so that the markup stays."""
        whole = self.to_original(span)
        inside = self._markup[bisect_left(self._markup, (whole.start, 0)) : bisect_left(self._markup, (whole.end, 0))]
        if not inside:
            yield whole
            return
        yield from parts_between(self._original, whole, inside)

    def from_original(self, span: Span) -> Span:
        start, end = span.start, span.end
        if (index := bisect_right(self._sources, start, key=lambda source: source[0]) - 1) >= 0:
            past_edit = start - self._sources[index][1]
            start = self._starts[index] if past_edit < 0 else self._ends[index] + past_edit
        if (index := bisect_left(self._sources, end, key=lambda source: source[0]) - 1) >= 0:
            end = self._ends[index] + max(end - self._sources[index][1], 0)
        return Span(start, end, span.label, span.score)

    def _apply_edits(self, text: str) -> str:
        pieces = []
        copied = length = 0
        markup = set(find_markup(text))
        for start, end, replacement in find_edits(text, [*markup, *find_letter_spacing(text)]):
            if start in self._literal:
                continue
            if (start, end, replacement) in markup:
                self._markup.append((start, end))
            pieces += [text[copied:start], replacement]
            self._starts.append(length + start - copied)
            length = self._starts[-1] + len(replacement)
            self._ends.append(length)
            self._sources.append((start, end))
            copied = end
        return "".join([*pieces, text[copied:]])


def parts_between(
    text: str, span: Span, cuts: Sequence[Stretch], core: re.Pattern[str] = _WITHOUT_OUTER_SPACE
) -> Iterator[Span]:
    """What sorted, disjoint cuts leave of a span. Each part is trimmed to what `core` finds in it."""
    starts, ends = [span.start, *(end for _, end in cuts)], [*(start for start, _ in cuts), span.end]
    for start, end in zip(starts, ends, strict=True):
        if part := core.search(text, start, end):
            yield Span(*part.span(), span.label, span.score)
