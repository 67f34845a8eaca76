"""The steps in which an LLM gives its opinion: of each detection, of a rewrite, and of each surrogate."""

from dataclasses import replace
from typing import Annotated, cast, get_args

from pydantic import Field

from leakgauge.errors import RecordError, UsageError
from leakgauge.llm.chat import Chat
from leakgauge.llm.errors import TooLongError
from leakgauge.llm.question import Answer, Question, about_the_data, as_data, object_of, paragraphs
from leakgauge.llm.verdicts import CORRECT, FORMAT, ask_for_verdicts
from leakgauge.model.outcomes import (
    InvalidDetection,
    Objections,
    Outcome,
    Pair,
    Problem,
    Ratings,
    SurrogateCheck,
    SurrogateProblem,
    Surrogates,
)
from leakgauge.model.spans import Span

_RATING_TASK = (
    "A record was rewritten to protect the people in it. Rate the rewrite from 1 (worst) to 5 (best) for privacy "
    "(nobody can be identified), meaning (what matters is kept, and nothing is made up) and style (it reads well). "
    'Answer with JSON alone: {"privacy": n, "meaning": n, "style": n}.'
)
_STARS = {"type": "integer", "minimum": 1, "maximum": 5}
_SCHEMA = object_of(privacy=_STARS, meaning=_STARS, style=_STARS)
_Rating = Annotated[int, Field(ge=1, le=5)]


class _Ratings(Answer):
    privacy: _Rating
    meaning: _Rating
    style: _Rating


def rate(outcome: Outcome, chat: Chat, data_summary: str | None) -> Ratings:
    instructions = paragraphs(_RATING_TASK, about_the_data(data_summary))
    data = paragraphs(as_data("original", outcome.document.text), as_data("rewrite", outcome.anonymized_text or ""))
    if len(data.encode()) > chat.room_for_data(instructions):
        raise TooLongError("the record and its rewrite do not fit the rating model's context")
    return Ratings(chat.ask(Question(instructions, data, _Ratings, _SCHEMA)).model_dump())


_VALIDITY_TASK = (
    "A detector marked personal data in a record. You get its detections, one a line, each with the text before and "
    "after it. Give each one verdict: correct; false_positive if it is no personal data; wrong_label if it is of "
    "another type; wrong_boundary if it takes in too much or too little."
)
_SURROUNDING = 80
_LONGEST_VALUE = 400
_DETECTIONS_AT_ONCE = 16


def _in_context(text: str, span: Span) -> dict[str, str]:
    return {
        "before": text[max(span.start - _SURROUNDING, 0) : span.start],
        "value": text[span.start : min(span.end, span.start + _LONGEST_VALUE)],
        "after": text[span.end : span.end + _SURROUNDING],
        "label": span.label,
    }


def check_validity(outcome: Outcome, chat: Chat, data_summary: str | None) -> Objections:
    instructions = paragraphs(_VALIDITY_TASK, about_the_data(data_summary), FORMAT)
    items = [_in_context(outcome.document.text, span) for span in outcome.entities]
    answers = ask_for_verdicts(chat, instructions, "detection", items, get_args(Problem), _DETECTIONS_AT_ONCE)
    return Objections(
        tuple(
            InvalidDetection(span, cast(Problem, one.verdict), one.reasoning)
            for span, one in zip(outcome.entities, answers, strict=True)
            if one.verdict != CORRECT
        )
    )


_SURROGATE_TASK = (
    "The personal data of one record was replaced by made-up surrogates. You get each value with its label and its "
    "surrogate, one a line. A surrogate has to differ from its value, and an age over 89 becomes 90+. Give each "
    "one verdict: correct; wrong_type if it is no plausible thing of the value's kind; wrong_gender if a person's name "
    "suggests another gender than before; wrong_form if its format, script or level of detail has changed; "
    "inconsistent if it contradicts another surrogate although their values agreed, as a town and its postcode, a "
    "town and its country, a name and its e-mail address, or an age and a date of birth."
)
_SURROGATES_AT_ONCE = 32


def _shown(pair: Pair) -> dict[str, str]:
    return {"label": pair.label, "value": pair.value[:_LONGEST_VALUE], "surrogate": pair.surrogate[:_LONGEST_VALUE]}


def judge_surrogates(outcome: Outcome, chat: Chat, data_summary: str | None) -> Surrogates:
    instructions = paragraphs(_SURROGATE_TASK, about_the_data(data_summary), FORMAT)
    surrogates = outcome.surrogates or Surrogates()
    items = list(map(_shown, surrogates.pairs))
    try:
        answers = ask_for_verdicts(
            chat, instructions, "surrogate", items, get_args(SurrogateProblem), _SURROGATES_AT_ONCE
        )
    except UsageError as error:  # a wrong key or model name would end the run, and cost it its output
        raise RecordError(str(error)) from None
    verdicts = (
        SurrogateCheck(pair, one.verdict, one.verdict == CORRECT, one.reasoning)
        for pair, one in zip(surrogates.pairs, answers, strict=True)
    )
    return replace(surrogates, verdicts=tuple(verdicts))
