"""A judge that needs no LLM: a second opinion from another model and from rules of its own."""

from leakgauge.steps.judge.embedded.judge import EmbeddedJudge

__all__ = ["EmbeddedJudge"]
