"""The settings of rewrite mode. It works on whole records, so it has a step of its own."""

from typing import Literal

from pydantic import Field

from leakgauge.anonymize.strategies.placeholder import Placeholder
from leakgauge.anonymize.strategies.registry import HidingStrategy
from leakgauge.model.settings import Settings


class Rewrite(Settings):
    """Have an LLM rewrite the whole record."""

    kind: Literal["rewrite"] = "rewrite"
    protect: str | None = None
    """What a reader must not be able to learn."""
    preserve: str | None = None
    """What the text must still convey."""
    max_repairs: int = Field(2, ge=0)
    """How often a rewrite that leaks is sent back."""
    replace: HidingStrategy = Placeholder()
    """How direct identifiers are hidden before the model sees the text."""
