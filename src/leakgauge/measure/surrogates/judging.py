"""The step in which an LLM judges what rules cannot: is it a plausible town, and does it go with the postcode?"""

from collections.abc import Sequence
from typing import get_args

from leakgauge.errors import UsageError
from leakgauge.llm.chat import Chat
from leakgauge.llm.question import about_the_data, paragraphs
from leakgauge.llm.verdicts import CORRECT, FORMAT, ask_for_verdicts
from leakgauge.model.outcomes import LLM_STEP, Outcome, Pair, SurrogateCheck, SurrogateProblem
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.surrogate_rows import check_rows
from leakgauge.pipeline.step import Step, failed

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


def _judge(context: Context, outcomes: Sequence[Outcome]) -> list[Rows]:
    chat = Chat(context, "surrogate_judge")
    instructions = paragraphs(_TASK, about_the_data(context.settings.data_summary), FORMAT)

    def work(outcome: Outcome) -> Rows:
        key, pairs = outcome.document.key, outcome.surrogates.pairs if outcome.surrogates else ()
        items = list(map(_shown, pairs))
        try:
            verdicts = ask_for_verdicts(chat, instructions, "surrogate", items, get_args(SurrogateProblem), _AT_ONCE)
        except UsageError as error:  # a wrong key or model name would end the run, and cost it its output
            return failed(LLM_STEP, outcome, error)
        checks = (
            SurrogateCheck(pair, one.verdict, one.verdict == CORRECT, one.reasoning)
            for pair, one in zip(pairs, verdicts, strict=True)
        )
        return {"surrogates_judged": [(key,)], "surrogate_verdicts": check_rows(key, pairs, checks)}

    return chat.for_each_record(LLM_STEP, outcomes, work)


def _fingerprint(context: Context) -> object:
    return [context.model_identity("surrogate_judge"), context.settings.data_summary]


def _applies_to(outcome: Outcome) -> bool:
    return bool(outcome.surrogates and outcome.surrogates.pairs and outcome.coverage)


JUDGE_SURROGATES = Step(LLM_STEP, ("surrogates_judged", "surrogate_verdicts"), _applies_to, _fingerprint, _judge)
