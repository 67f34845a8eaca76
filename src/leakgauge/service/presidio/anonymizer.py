"""Rewrites the places that a client names, with the same result as Presidio's anonymizer."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from leakgauge.service.presidio.operators import ANONYMIZERS, DEANONYMIZERS, Operator
from leakgauge.service.presidio.protocol import (
    AnonymizeRequest,
    DeanonymizeRequest,
    Entity,
    Item,
    OperatorsByType,
    Rewritten,
    ScoredEntity,
)
from leakgauge.service.refusals import Invalid, Refusal, TooLarge

_DEFAULT = "DEFAULT"
_SPACES = re.compile(r" +\n?")
# A long `new_value` for each of many places would fill the memory.
MOST_WRITTEN_CHARACTERS = 10_000_000


def anonymize(request: AnonymizeRequest) -> Rewritten:
    chosen = {_DEFAULT: {"type": "replace"}} | (request.anonymizers or {})
    if any(operator.get("type") == "custom" for operator in chosen.values()):
        raise Refusal("Custom type anonymizer is not supported")
    _check_places(request.text, request.analyzer_results)
    entities = _join_neighbours(request.text, _drop_contained(_join_overlaps(request.analyzer_results)))
    return _rewrite(request.text, entities, chosen, ANONYMIZERS)


def deanonymize(request: DeanonymizeRequest) -> Rewritten:
    entities = request.anonymizer_results or []
    _check_places(request.text, entities)
    return _rewrite(request.text, entities, request.deanonymizers or {}, DEANONYMIZERS)


def _check_places(text: str, entities: Sequence[Entity]) -> None:
    for one in entities:
        if not one.start <= one.end <= len(text):
            place = f"start: {one.start} and end: {one.end}"
            raise Invalid(f"Invalid analyzer result, {place}, while text length is only {len(text)}.")


def _place(entity: Entity) -> tuple[int, int]:
    return entity.start, entity.end


def _join_overlaps(entities: Sequence[ScoredEntity]) -> list[ScoredEntity]:
    """Those of one type become one, which stands in the list where its last part stood."""
    joined: dict[int, ScoredEntity] = {}
    latest: dict[str, int] = {}
    for index, one in enumerate(sorted(entities, key=_place)):
        earlier = joined.get(latest.get(one.entity_type, -1))
        if earlier and one.start < min(earlier.end, one.end):
            del joined[latest[one.entity_type]]
            whole = {"start": earlier.start, "end": max(earlier.end, one.end), "score": max(earlier.score, one.score)}
            one = one.model_copy(update=whole)
        joined[index], latest[one.entity_type] = one, index
    return list(joined.values())


def _drop_contained(entities: Sequence[ScoredEntity]) -> list[ScoredEntity]:
    """Of several in the same place, the one with the highest score stays, and then the last."""
    outermost_first = sorted((one.start, -one.end, -one.score, -index) for index, one in enumerate(entities))
    kept, reached = [], -1
    for index in (-rank[-1] for rank in outermost_first):
        if entities[index].end > reached:
            kept.append(index)
            reached = entities[index].end
    return [entities[index] for index in sorted(kept)]


def _join_neighbours(text: str, entities: Sequence[ScoredEntity]) -> list[ScoredEntity]:
    joined: list[ScoredEntity] = []
    for one in entities:
        if joined and joined[-1].entity_type == one.entity_type and _SPACES.fullmatch(text, joined[-1].end, one.start):
            one = one.model_copy(update={"start": joined.pop().start})
        joined.append(one)
    return joined


def _rewrite(
    text: str, entities: Sequence[Entity], chosen: OperatorsByType, offered: Mapping[str, type[Operator]]
) -> Rewritten:
    """Where two entities overlap, each is written whole, and their common part is not copied."""

    @cache
    def operator_for(key: str) -> tuple[str, Operator]:
        name = str(chosen.get(key, {}).get("type"))
        if name not in offered:
            raise Invalid(f"Invalid operator class. Each entity needs one of: {', '.join(offered)}.")
        return name, offered[name].model_validate(chosen[key])

    pieces, items, copied, length = [], [], 0, 0
    for one in sorted(entities, key=_place):
        name, operator = operator_for(one.entity_type if one.entity_type in chosen else _DEFAULT)
        between, written = text[copied : one.start], operator.apply(text[one.start : one.end], one.entity_type)
        start = length + len(between)
        copied, length = one.end, start + len(written)
        if length > MOST_WRITTEN_CHARACTERS:
            raise TooLarge(f"The result would have more than {MOST_WRITTEN_CHARACTERS:,} characters.")
        pieces += [between, written]
        items.append(
            Item(start=start, end=length, entity_type=one.entity_type, score=one.score, text=written, operator=name)
        )
    return Rewritten(text="".join(pieces) + text[copied:], items=items[::-1])
