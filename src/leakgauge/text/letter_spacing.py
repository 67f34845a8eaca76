"""Words and numbers that OCR or a form's boxes have spaced out: `N o r a`, `6 1 7 5 5 5 0 1 2 6`."""

import re
import string
from collections.abc import Iterator

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import Edit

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
    """Removes the spaces inside each word. A wider gap, or a capital, begins the next word."""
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
