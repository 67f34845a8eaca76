"""Tells an output that is no version of its record's text. It holds none of the values, so it would score as clean."""

import re

from leakgauge.measure.audit.wording import Wording

MISSING = "the anonymized text is missing"
ERROR_MESSAGE = "the anonymized text is an error message"
UNRELATED = "the anonymized text is unrelated to the original"
MISPLACED = "the anonymized text belongs to another row"

# What pandas, R, databases, JavaScript and spreadsheets write for no value.
_NO_VALUE = re.compile(
    r"\W{0,3}(?:nan|nat|n/?a|none|null|nil|undefined|true|false|object object)\W{0,3}|#[a-z/0]{3,6}[!?]|\\N", re.I
)
_FAILURE = re.compile(
    r"error|exception|traceback|fail(?:ed|ure)|timeout|timed out|exceeded|overloaded|unavailable|unauthori[sz]ed"
    r"|forbidden|denied|invalid|too many requests|bad (?:gateway|request)|not found|(?:http|status)\W+[45]\d\d"
    r"|skipped|pending|sorry|i (?:cannot|can.t)"
)
_MIN_SHARED = 0.1
_LONG_TEXT = 12  # content words, among which one may turn up in any other text by chance


def reason_to_reject(original: str, anonymized: str) -> str | None:
    """What the two texts show by themselves. `other_records` adds what the whole column shows."""
    if anonymized.strip() == original.strip():
        return None
    old, new = Wording(original), Wording.of_output(anonymized, original)
    is_blank = not (new.words or new.has_placeholders)
    if _NO_VALUE.fullmatch(anonymized.strip()) or (is_blank and not (old.is_bare and anonymized.strip())):
        return MISSING
    shared = len(old.stems & new.stems)
    new_failure_words = set(_FAILURE.findall(anonymized.lower())) - set(_FAILURE.findall(original.lower()))
    if new_failure_words and 2 * shared <= len(new.stems) and (old.is_bare or not new.keeps_prose_of(old)):
        return ERROR_MESSAGE
    if not new.words_not_in(old) or (old.words and new.keeps_prose_of(old)):
        return None
    return UNRELATED if shared < max(1 if len(old.stems) <= _LONG_TEXT else 2, _MIN_SHARED * len(new.stems)) else None
