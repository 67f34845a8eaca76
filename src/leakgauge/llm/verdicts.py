"""Ask for one verdict on each item of a list."""

import json
from collections.abc import Mapping, Sequence

from leakgauge.llm.chat import Chat
from leakgauge.llm.errors import RequestError, TooLongError
from leakgauge.llm.question import INTEGER, STRING, Answer, Item, Question, Remark, as_data, list_of, object_of

CORRECT = "correct"
FORMAT = (
    'Answer with JSON alone: {"verdicts": [{"id": 1, "verdict": "...", "reasoning": "a few words"}]}, '
    "with one entry for each id."
)
Items = Sequence[Mapping[str, str]]


class Verdict(Item):
    id: int
    verdict: str
    reasoning: Remark = ""


class _Verdicts(Answer):
    verdicts: list[Verdict]


def ask_for_verdicts(
    chat: Chat, instructions: str, noun: str, items: Items, problems: Sequence[str], at_once: int
) -> list[Verdict]:
    """In the items' order. Each is `CORRECT` or one of the problems. `noun` says what an item is."""
    groups = [items[at : at + at_once] for at in range(0, len(items), at_once)]
    answers = chat.for_each_piece(groups, lambda group: _ask(chat, instructions, noun, group, [CORRECT, *problems]))
    return [verdict for answer in answers for verdict in answer]


def _ask(chat: Chat, instructions: str, noun: str, items: Items, choices: list[str]) -> list[Verdict]:
    def answers_each(answer: _Verdicts) -> None:
        if sorted(one.id for one in answer.verdicts) != list(range(1, len(items) + 1)):
            raise RequestError(f"the answer does not have one verdict for each {noun}")
        if any(one.verdict not in choices for one in answer.verdicts):
            raise RequestError("the answer has a verdict that was not offered")

    lines = (json.dumps({"id": number, **item}, ensure_ascii=False) for number, item in enumerate(items, 1))
    data = as_data(f"{noun}s", "\n".join(lines))
    if len(items) == 1 or len(data.encode()) <= chat.room_for_data(instructions):
        verdict = object_of(id=INTEGER, verdict={"type": "string", "enum": choices}, reasoning=STRING)
        schema = object_of(verdicts=list_of(verdict, most=len(items)) | {"minItems": len(items)})
        try:
            answer = chat.ask(Question(instructions, data, _Verdicts, schema, answers_each))
            return sorted(answer.verdicts, key=lambda one: one.id)
        except TooLongError:
            if len(items) == 1:
                raise
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    return [one for half in halves for one in _ask(chat, instructions, noun, half, choices)]
