"""The step in which an LLM judges what rules cannot: is it a plausible town, and does it go with the postcode?"""

from dataclasses import replace
from typing import get_args

from leakgauge.errors import RecordError, UsageError
from leakgauge.llm.chat import Chat
from leakgauge.llm.question import about_the_data, paragraphs
from leakgauge.llm.verdicts import CORRECT, FORMAT, ask_for_verdicts
from leakgauge.model.outcomes import Outcome, Pair, SurrogateCheck, SurrogateProblem, Surrogates

_TASK = (
    "The personal data of one record was replaced by made-up surrogates. You get each value with its label and its "
    "surrogate, one a line. A surrogate has to differ from its value, and an age over 89 becomes 90+. Give each "
    "one verdict: correct; wrong_type if it is no plausible thing of the value's kind; wrong_gender if a person's name "
    "suggests another gender than before; wrong_form if its format, script or level of detail has changed; "
    "inconsistent if it contradicts another surrogate although their values agreed, as a town and its postcode, a "
    "town and its country, a name and its e-mail address, or an age and a date of birth."
)
_LONGEST_VALUE = 400
_AT_ONCE = 32


def _shown(pair: Pair) -> dict[str, str]:
    return {"label": pair.label, "value": pair.value[:_LONGEST_VALUE], "surrogate": pair.surrogate[:_LONGEST_VALUE]}


def judge_surrogates(outcome: Outcome, chat: Chat, data_summary: str | None) -> Surrogates:
    instructions = paragraphs(_TASK, about_the_data(data_summary), FORMAT)
    surrogates = outcome.surrogates or Surrogates()
    items = list(map(_shown, surrogates.pairs))
    try:
        answers = ask_for_verdicts(chat, instructions, "surrogate", items, get_args(SurrogateProblem), _AT_ONCE)
    except UsageError as error:  # a wrong key or model name would end the run, and cost it its output
        raise RecordError(str(error)) from None
    verdicts = (
        SurrogateCheck(pair, one.verdict, one.verdict == CORRECT, one.reasoning)
        for pair, one in zip(surrogates.pairs, answers, strict=True)
    )
    return replace(surrogates, verdicts=tuple(verdicts))
