"""Tells an output that is no version of its record's text. It holds none of the values, so it would score as clean."""

import re

from leakgauge.steps.adopt.align.placeholders import find_placeholders
from leakgauge.steps.adopt.align.recover import prose_starts
from leakgauge.steps.adopt.align.text import WORD
from leakgauge.text.normalization import fold_same_length, strip_marks

MISSING = "the anonymized text is missing"
ERROR_MESSAGE = "the anonymized text is an error message"
UNRELATED = "the anonymized text is unrelated to the original"

# What pandas, R, databases, JavaScript and spreadsheets write for no value.
_NO_VALUE = re.compile(
    r"\W{0,3}(?:nan|nat|n/?a|none|null|nil|undefined|object object)\W{0,3}|#(?:value|ref|name)[!?]|\\N|-?|\[\]|\{\}",
    re.I,
)
_FAILURE = re.compile(
    r"error|exception|traceback|fail(?:ed|ure)|timeout|timed out|exceeded|unavailable|unauthori[sz]ed|forbidden"
    r"|too many requests|bad (?:gateway|request)|not found|skipped|sorry|i (?:cannot|can.t)"
)
_STEM = 5
_SHORTEST_CONTENT_WORD = 4
_LEAST_SHARED = 0.1
_LONG_TEXT = 12  # content words, among which one may turn up in any other text by chance


def reason_to_reject(original: str, anonymized: str, *, aligned: bool, repeated: bool) -> str | None:
    """`repeated` says that records with other texts have the same output."""
    if anonymized.strip() == original.strip():
        return None
    if _NO_VALUE.fullmatch(anonymized.strip()):
        return MISSING
    output = without_placeholders(original, anonymized)
    old, new = content_words(original), content_words(output)
    shared = len(old & new)
    if shared * 2 <= len(new) and set(_FAILURE.findall(anonymized.lower())) - set(_FAILURE.findall(original.lower())):
        return ERROR_MESSAGE
    if repeated and len(content_words(_prose(output)) - old) > max(shared, 1):
        return UNRELATED
    is_surrogate_of_bare_value = original.strip() and not _has_prose(original) and not _has_prose(output)
    # Texts that are mostly values align with anything, so some of the words between the values have to be left.
    loses_all_prose = new and not shared and len(content_words(_prose(original))) > 1
    if (aligned and not loses_all_prose) or is_surrogate_of_bare_value:
        return None
    return UNRELATED if shared < max(1 if len(old) <= _LONG_TEXT else 2, _LEAST_SHARED * len(new)) else None


def without_placeholders(original: str, anonymized: str) -> str:
    """Each placeholder becomes a line break."""
    pieces, position = [], 0
    for start, end, *_ in find_placeholders(original, anonymized):
        pieces.append(anonymized[position:start])
        position = end
    return "\n".join([*pieces, anonymized[position:]])


def words(text: str) -> list[str]:
    return [strip_marks(word) for word in WORD.findall(fold_same_length(text))]


def content_words(text: str) -> set[str]:
    """Cut to their stems, so that a rewrite may inflect them. Short words are mostly function words."""
    return {word[:_STEM] for word in words(text) if len(word) >= _SHORTEST_CONTENT_WORD or _is_uncased(word)}


def _is_uncased(word: str) -> bool:
    """In Chinese or Japanese each character counts as a word."""
    return word.isalpha() and word.upper() == word


def _prose(text: str) -> str:
    return " ".join(match[0] for start in prose_starts(text) if (match := WORD.search(text, start)))


def _has_prose(text: str) -> bool:
    return next(prose_starts(text), None) is not None
