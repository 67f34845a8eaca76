"""The validity step: each detection is shown to an LLM with the words around it."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from leakgauge.core.outcomes import Outcome, Problem
from leakgauge.core.records import Span
from leakgauge.runtime.context import Context
from leakgauge.runtime.llm.chat import Chat
from leakgauge.runtime.llm.errors import RequestError, TooLongError
from leakgauge.runtime.llm.question import (
    INTEGER,
    STRING,
    Answer,
    Item,
    Question,
    Remark,
    about_the_data,
    as_data,
    list_of,
    object_of,
    paragraphs,
)
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.step import Step

_TASK = (
    "A detector marked personal data in a record. You get its detections, one a line, each with the text before and "
    "after it. Give each one verdict: correct; false_positive if it is no personal data; wrong_label if it is of "
    "another type; wrong_boundary if it takes in too much or too little."
)
_FORMAT = (
    'Answer with JSON alone: {"verdicts": [{"id": 1, "verdict": "...", "reasoning": "a few words"}]}, '
    "with one entry for each id."
)
_VERDICT = object_of(id=INTEGER, verdict={"type": "string", "enum": ["correct", *get_args(Problem)]}, reasoning=STRING)
_SURROUNDING = 80
_LONGEST_VALUE = 400
_AT_ONCE = 16


class _Verdict(Item):
    id: int
    verdict: Literal["correct"] | Problem
    reasoning: Remark = ""


class _Verdicts(Answer):
    verdicts: list[_Verdict]


def _lines(text: str, spans: Sequence[Span]) -> Iterator[str]:
    for number, span in enumerate(spans, 1):
        shown = {
            "id": number,
            "before": text[max(span.start - _SURROUNDING, 0) : span.start],
            "value": text[span.start : min(span.end, span.start + _LONGEST_VALUE)],
            "after": text[span.end : span.end + _SURROUNDING],
            "label": span.label,
        }
        yield json.dumps(shown, ensure_ascii=False)


def _ask(chat: Chat, instructions: str, text: str, spans: Sequence[Span]) -> list[_Verdict]:
    """A verdict for each span, in their order."""

    def answers_each(answer: _Verdicts) -> None:
        if sorted(one.id for one in answer.verdicts) != list(range(1, len(spans) + 1)):
            raise RequestError("the answer does not have one verdict for each detection")

    data = as_data("detections", "\n".join(_lines(text, spans)))
    if len(spans) == 1 or len(data.encode()) <= chat.room_for_data(instructions):
        schema = object_of(verdicts=list_of(_VERDICT, most=len(spans)) | {"minItems": len(spans)})
        try:
            answer = chat.ask(Question(instructions, data, _Verdicts, schema, answers_each))
            return sorted(answer.verdicts, key=lambda one: one.id)
        except TooLongError:
            if len(spans) == 1:
                raise
    middle = len(spans) // 2
    return _ask(chat, instructions, text, spans[:middle]) + _ask(chat, instructions, text, spans[middle:])


def _check_validity(context: Context, outcomes: Sequence[Outcome]) -> list[Rows]:
    chat = Chat(context, "detection_validity_judge")
    instructions = paragraphs(_TASK, about_the_data(context.settings.data_summary), _FORMAT)

    def work(outcome: Outcome) -> Rows:
        key, text, spans = outcome.record.key, outcome.record.text, outcome.entities
        groups = [spans[at : at + _AT_ONCE] for at in range(0, len(spans), _AT_ONCE)]
        answers = chat.for_each_piece(groups, lambda group: _ask(chat, instructions, text, group))
        verdicts = zip(spans, (one for answer in answers for one in answer), strict=True)
        objections = [
            (key, span.start, one.verdict, one.reasoning) for span, one in verdicts if one.verdict != "correct"
        ]
        return {"checked": [(key,)], "objections": objections}

    return chat.for_each_record("validity", outcomes, work)


def _fingerprint(context: Context) -> object:
    return [context.model_identity("detection_validity_judge"), context.settings.data_summary]


def _applies_to(outcome: Outcome) -> bool:
    return outcome.detected and outcome.coverage is not None


VALIDITY = Step("validity", ("checked", "objections"), _applies_to, _fingerprint, _check_validity)
