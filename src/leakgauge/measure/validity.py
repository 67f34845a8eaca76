"""The validity step: each detection is shown to an LLM with the words around it."""

from collections.abc import Sequence
from typing import get_args

from leakgauge.llm.chat import Chat
from leakgauge.llm.question import about_the_data, paragraphs
from leakgauge.llm.verdicts import CORRECT, FORMAT, ask_for_verdicts
from leakgauge.model.outcomes import Outcome, Problem
from leakgauge.model.spans import Span
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.step import Step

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


def _check_validity(context: Context, outcomes: Sequence[Outcome]) -> list[Rows]:
    chat = Chat(context, "detection_validity_judge")
    instructions = paragraphs(_TASK, about_the_data(context.settings.data_summary), FORMAT)

    def work(outcome: Outcome) -> Rows:
        key, text, spans = outcome.document.key, outcome.document.text, outcome.entities
        items = [_shown(text, span) for span in spans]
        answers = ask_for_verdicts(chat, instructions, "detection", items, get_args(Problem), _AT_ONCE)
        verdicts = zip(spans, answers, strict=True)
        objections = [(key, span.start, one.verdict, one.reasoning) for span, one in verdicts if one.verdict != CORRECT]
        return {"checked": [(key,)], "objections": objections}

    return chat.for_each_record("validity", outcomes, work)


def _fingerprint(context: Context) -> object:
    return [context.model_identity("detection_validity_judge"), context.settings.data_summary]


def _applies_to(outcome: Outcome) -> bool:
    return outcome.detected and outcome.coverage is not None


VALIDITY = Step("validity", ("checked", "objections"), _applies_to, _fingerprint, _check_validity)
