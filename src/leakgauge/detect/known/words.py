"""Whether a word such as Hope, Will or Reading is a name where it stands. In doubt, a capital letter makes it one."""

from leakgauge.detect.known.tokens import Tokens
from leakgauge.text.languages import ALL_LANGUAGES as WORDS
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_TITLES

_MONTHS = WORDS.month_names
_ORDINARY = WORDS.ordinary_words | WORDS.word_names | WORDS.articles | WORDS.not_names | SAFE_PARTICLES | _MONTHS
_SENTENCE_OPENERS = WORDS.opening_names | WORDS.stop_words | WORDS.articles
_OPENS_A_SENTENCE = frozenset('.!?:\n"“>*•|[')


def is_ordinary(word: str) -> bool:
    return word.lower() in _ORDINARY


def is_name_here(text: Tokens, number: int, value: str) -> bool:
    """`value` is the cell. Where that has the word in lower case, lower case in the text says nothing."""
    word = text.all[number].written
    before, after = _neighbour(text, number, -1), _neighbour(text, number, 1)
    if not is_ordinary(word):
        return not word.islower() or word == value or before not in WORDS.determiners
    if _has_title(text, number):
        return True
    if word.lower() in _MONTHS and (before in WORDS.before_a_month or before.isdigit() or after.isdigit()):
        return False
    if word.istitle() and not (_opens_a_sentence(text, number) and word.lower() in _SENTENCE_OPENERS):
        return True
    if after in WORDS.not_after_a_name:
        return before in WORDS.before_a_name and after in WORDS.determiners | WORDS.dangling_words
    if word.istitle():
        return True
    if before in WORDS.before_a_name or (after in WORDS.after_a_name and before not in WORDS.determiners):
        return True
    # A writer who uses capitals would have given the name one.
    follows_the_text = text.text.islower() or text.text.isupper()
    return before in WORDS.before_a_place or not (before or after) if follows_the_text else word.isupper()


def _neighbour(text: Tokens, number: int, step: int) -> str:
    """Empty where punctuation or the end of the text comes first."""
    if not 0 <= number + step < len(text.all) or text.gap_before(max(number, number + step)).strip(" \t"):
        return ""
    return text.all[number + step].written.lower()


def _has_title(text: Tokens, number: int) -> bool:
    return number > 0 and text.all[number - 1].plain in SAFE_TITLES and text.gap_before(number) in (" ", ". ", ".")


def _opens_a_sentence(text: Tokens, number: int) -> bool:
    return number == 0 or not _OPENS_A_SENTENCE.isdisjoint(text.gap_before(number))
