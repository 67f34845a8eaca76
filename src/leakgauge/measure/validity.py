"""The validity step: each detection is shown to an LLM with the words around it."""

from typing import cast, get_args

from leakgauge.llm.chat import Chat
from leakgauge.llm.question import about_the_data, paragraphs
from leakgauge.llm.verdicts import CORRECT, FORMAT, ask_for_verdicts
from leakgauge.model.outcomes import InvalidDetection, Objections, Outcome, Problem
from leakgauge.model.spans import Span

_TASK = (
    "A detector marked personal data in a record. You get its detections, one a line, each with the text before and "
    "after it. Give each one verdict: correct; false_positive if it is no personal data; wrong_label if it is of "
    "another type; wrong_boundary if it takes in too much or too little."
)
_SURROUNDING = 80
_LONGEST_VALUE = 400
_AT_ONCE = 16


def _shown(text: str, span: Span) -> dict[str, str]:
    return {
        "before": text[max(span.start - _SURROUNDING, 0) : span.start],
        "value": text[span.start : min(span.end, span.start + _LONGEST_VALUE)],
        "after": text[span.end : span.end + _SURROUNDING],
        "label": span.label,
    }


def check_validity(outcome: Outcome, chat: Chat, data_summary: str | None) -> Objections:
    instructions = paragraphs(_TASK, about_the_data(data_summary), FORMAT)
    items = [_shown(outcome.document.text, span) for span in outcome.entities]
    answers = ask_for_verdicts(chat, instructions, "detection", items, get_args(Problem), _AT_ONCE)
    return Objections(
        tuple(
            InvalidDetection(span, cast(Problem, one.verdict), one.reasoning)
            for span, one in zip(outcome.entities, answers, strict=True)
            if one.verdict != CORRECT
        )
    )
