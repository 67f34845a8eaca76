"""A realistic surrogate in place of the value."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import field_validator, model_validator

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy


class Substitute(SpanStrategy):
    """Put a realistic surrogate of the same type and format in place of the value."""

    needs_key = True

    kind: Literal["substitute"] = "substitute"
    use_llm: bool = False
    """Ask an LLM for the surrogates. It is sent the values. One that fails the checks comes from Faker instead."""
    instructions: str | None = None
    """What the LLM should heed, such as "keep names in their language"."""
    date_shift: Literal["record", "key"] = "record"
    """Move dates by an offset of each record's or subject's own, or by one for all, which one known date gives away."""
    day_first: bool | None = None
    """Whether 03/05/2019 is the 3rd of May. A typed column's own cells decide where they can."""
    language: str | None = None
    """The language of the surrogates, such as `en`, in place of each record's own. A name then has one surrogate."""

    @field_validator("language")
    @classmethod
    def _check_language(cls, code: str | None) -> str | None:
        if code is not None:
            from leakgauge.text.languages import PROFILES

            if code not in PROFILES:
                raise ValueError(f"the language must be one of {', '.join(PROFILES)}")
        return code

    @model_validator(mode="after")
    def _check_instructions(self) -> Self:
        if self.instructions and not self.use_llm:
            raise ValueError("instructions are for an LLM: set use_llm as well")
        return self

    @property
    def safe_harbor_objection(self) -> str | None:
        return "derives a surrogate from the value, and shifts dates and ages"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        from leakgauge.anonymize.surrogates.record import choose_surrogates

        return choose_surrogates(
            mentions, context, one_shift=self.date_shift == "key", language=self.language, day_first=self.day_first
        )
