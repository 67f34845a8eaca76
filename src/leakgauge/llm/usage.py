"""What the LLM roles were asked in a run, and what it cost."""

from typing import get_args

from leakgauge.llm.settings import LlmSettings, ModelSettings, Role
from leakgauge.model.metrics import LlmUsage
from leakgauge.storage.tally import Tally


def summarize_usage(settings: LlmSettings, tally: Tally) -> dict[str, LlmUsage]:
    """By role."""
    return {
        role: _usage(model, Tally(entries))
        for role in get_args(Role)
        if (entries := tally.entries("llm", role)) and (model := settings.model_for(role))
    }


def _usage(model: ModelSettings, tally: Tally) -> LlmUsage:
    counted = not tally.total("replies_without_usage")
    prompt, completion = tally.total("prompt_tokens"), tally.total("completion_tokens")
    cost = None
    if counted and model.input_price is not None and model.output_price is not None:
        cost = (prompt * model.input_price + completion * model.output_price) / 1e6
    return LlmUsage(
        model=model.model,
        requests=tally.total("requests"),
        cached=tally.total("cached"),
        prompt_tokens=prompt if counted else None,
        completion_tokens=completion if counted else None,
        cost=cost,
        failures={reason: count for (reason,), count in tally.entries("failures")},
    )
