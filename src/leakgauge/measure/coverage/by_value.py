"""Matching by value alone, as NeMo Anonymizer does it."""

from collections.abc import Collection, Iterable

from leakgauge.model.outcomes import Verdict
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import words
from leakgauge.text.search import Needles


def match_values(values: Collection[str], entities: Iterable[str]) -> dict[str, Verdict]:
    """The way in which the entities account for each value, or "leaked". Both are folded."""
    entity_words = {words(entity) for entity in entities}
    value_words = {value: words(value) for value in values}
    runs = Needles(_content_phrase(found) for found in value_words.values() if _content_words_of(found))
    inside = {run for run, _, _ in runs.find_in("\n".join(map(_content_phrase, entity_words)))}
    wholes = Needles("".join(found) for found in entity_words)

    def verdict(found: tuple[str, ...]) -> Verdict:
        if found in entity_words:
            return "exact"
        if _content_phrase(found) in inside:
            return "subspan"
        if _is_concatenation_of("".join(found), wholes) or _is_concatenation_of(
            "".join(_content_words_of(found)), wholes
        ):
            return "composite"
        return "leaked"

    return {value: verdict(found) for value, found in value_words.items()}


def _content_words_of(found: tuple[str, ...]) -> list[str]:
    return [word for word in found if word not in ALL_LANGUAGES.stop_words]


def _content_phrase(found: tuple[str, ...]) -> str:
    return f" {' '.join(_content_words_of(found))} "


def _is_concatenation_of(value: str, parts: Needles) -> bool:
    reached = {0}
    for _, start, end in parts.find_in(value):
        if start in reached:
            reached.add(end)
    return bool(value) and len(value) in reached
