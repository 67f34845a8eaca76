"""What all metrics models share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Interval = Annotated[list[float], Field(min_length=2, max_length=2)]
"""The low and the high end, at 95%."""


class MetricsModel(BaseModel):
    """Fields are written in the order of their definition.

    Files from other versions must stay readable, so unknown keys are ignored, and a new field needs a default.
    """

    model_config = ConfigDict(frozen=True, extra="ignore", hide_input_in_errors=True)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON types, for files and for the public interfaces."""
        return self.model_dump()
