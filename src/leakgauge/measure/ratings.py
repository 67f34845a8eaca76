"""The rate step: an LLM rates each rewrite for privacy, meaning and style."""

from typing import Annotated

from pydantic import Field

from leakgauge.llm.chat import Chat
from leakgauge.llm.errors import TooLongError
from leakgauge.llm.question import Answer, Question, about_the_data, as_data, object_of, paragraphs
from leakgauge.model.outcomes import Outcome, Ratings

_TASK = (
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
    instructions = paragraphs(_TASK, about_the_data(data_summary))
    data = paragraphs(as_data("original", outcome.document.text), as_data("rewrite", outcome.anonymized_text or ""))
    if len(data.encode()) > chat.room_for_data(instructions):
        raise TooLongError("the record and its rewrite do not fit the rating model's context")
    return Ratings(chat.ask(Question(instructions, data, _Ratings, _SCHEMA)).model_dump())
