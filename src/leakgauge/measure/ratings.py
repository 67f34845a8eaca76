"""The rate step: an LLM rates each rewrite for privacy, meaning and style."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from leakgauge.llm.chat import Chat
from leakgauge.llm.errors import TooLongError
from leakgauge.llm.question import Answer, Question, about_the_data, as_data, object_of, paragraphs
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import RATINGS
from leakgauge.pipeline.step import Step

_TASK = (
    "A record was rewritten to protect the people in it. Rate the rewrite from 1 (worst) to 5 (best) for privacy "
    "(nobody can be identified), meaning (what matters is kept, and nothing is made up) and style (it reads well). "
    'Answer with JSON alone: {"privacy": n, "meaning": n, "style": n}.'
)
_SCHEMA = object_of(**dict.fromkeys(RATINGS, {"type": "integer", "minimum": 1, "maximum": 5}))  # noqa: RUF024
_Rating = Annotated[int, Field(ge=1, le=5)]


class _Ratings(Answer):
    privacy: _Rating
    meaning: _Rating
    style: _Rating


def _rate(context: Context, outcomes: Sequence[Outcome]) -> list[Rows]:
    chat = Chat(context, "rewrite_judge")
    instructions = paragraphs(_TASK, about_the_data(context.settings.data_summary))

    def work(outcome: Outcome) -> Rows:
        data = paragraphs(as_data("original", outcome.document.text), as_data("rewrite", outcome.anonymized_text or ""))
        if len(data.encode()) > chat.room_for_data(instructions):
            raise TooLongError("the record and its rewrite do not fit the rating model's context")
        ratings = chat.ask(Question(instructions, data, _Ratings, _SCHEMA))
        return {"ratings": [(outcome.document.key, ratings.privacy, ratings.meaning, ratings.style)]}

    return chat.for_each_record("rate", outcomes, work)


def _fingerprint(context: Context) -> object:
    return [context.model_identity("rewrite_judge"), context.settings.data_summary]


RATE = Step("rate", ("ratings",), lambda outcome: outcome.rewritten, _fingerprint, _rate)
