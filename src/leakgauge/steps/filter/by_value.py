"""Step three on values alone, as NeMo Anonymizer does it."""

from collections.abc import Collection, Iterable

from leakgauge.core.outcomes import Verdict
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.normalization import words
from leakgauge.text.search import Needles


def match_values(values: Collection[str], entities: Iterable[str]) -> dict[str, Verdict]:
    """The way in which the entities account for each value, or "leaked". Both are folded."""
    entity_words = {words(entity) for entity in entities}
    value_words = {value: words(value) for value in values}
    runs = Needles(_run(found) for found in value_words.values() if _content(found))
    inside = {run for run, _, _ in runs.find_in("\n".join(map(_run, entity_words)))}
    wholes = Needles("".join(found) for found in entity_words)

    def verdict(found: tuple[str, ...]) -> Verdict:
        if found in entity_words:
            return "exact"
        if _run(found) in inside:
            return "subspan"
        if _is_made_of("".join(found), wholes) or _is_made_of("".join(_content(found)), wholes):
            return "composite"
        return "leaked"

    return {value: verdict(found) for value, found in value_words.items()}


def _content(found: tuple[str, ...]) -> list[str]:
    return [word for word in found if word not in ALL_LANGUAGES.stop_words]


def _run(found: tuple[str, ...]) -> str:
    return f" {' '.join(_content(found))} "


def _is_made_of(value: str, parts: Needles) -> bool:
    reached = {0}
    for _, start, end in parts.find_in(value):
        if start in reached:
            reached.add(end)
    return bool(value) and len(value) in reached
