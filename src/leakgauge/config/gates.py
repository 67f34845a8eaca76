"""What a run has to reach in order to pass."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from leakgauge.core.settings import Settings

Share = Annotated[float, Field(ge=0, le=1)]


class GateSettings(Settings):
    """A gate that is not set is not checked. A figure that is null fails its gate."""

    min_coverage: Share | None = Field(None, title="Minimum verified coverage")
    """Fail when the run's verified coverage is below this share, from 0 to 1."""

    min_f1: Share | None = Field(None, title="Minimum F1")
    """Fail when the strict entity-level micro F1 is below this. Needs gold spans."""

    min_recall: Share | dict[str, Share] | None = Field(None, title="Minimum recall by label")
    """One floor for every label in the gold, or a floor for each named label, where "*" stands for all the others."""

    max_unjudged: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = Field(
        None, title="Maximum unjudged records"
    )
    """Fail when more records than this failed or went unjudged. Below 1 it is a share, from 1 on a count."""

    baseline: str | None = Field(None, min_length=1, title="Regression baseline")
    """Fail when a label does worse than in this run: a run's id or folder, or "last" for the last that passed."""

    series: str | None = Field(None, min_length=1, title="Series")
    """The name under which runs are kept together in the history. By default, the input's name."""

    @model_validator(mode="after")
    def _recall_floors_name_a_label(self) -> Self:
        if self.min_recall == {}:
            raise ValueError("min_recall names no label, so it would check nothing")
        return self
