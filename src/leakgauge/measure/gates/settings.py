"""What a run has to reach in order to pass."""

from functools import partial
from typing import Annotated, Self

from pydantic import Field, model_validator

from leakgauge.model.settings import Option, Settings

Share = Annotated[float, Field(ge=0, le=1)]
_ShareOrCount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_gate = partial(Option, "Gates", commands=("run", "audit"))


class GateSettings(Settings):
    """A gate that is not set is not checked. A figure that is null fails its gate."""

    min_hidden: Annotated[Share | None, _gate(metavar="X", form_title="Minimum hidden")] = None
    """Fail unless at least this share of the identifiers is hidden, from 0 to 1, by the low end of the estimate."""

    min_coverage: Annotated[Share | None, _gate(metavar="X", form_title="Minimum coverage")] = None
    """Fail when the run's verified coverage is below this share, from 0 to 1."""

    min_f1: Annotated[Share | None, _gate(metavar="X", form_title="Minimum F1")] = None
    """Fail when the strict entity-level micro F1 is below this, from 0 to 1. Needs gold spans."""

    min_recall: Annotated[Share | dict[str, Share] | None, _gate(metavar="X")] = None
    """Fail when a label's recall, of gold or of known values, is below this. A file may give one for each label."""

    max_unjudged: Annotated[_ShareOrCount | None, _gate(form_title="Maximum unjudged")] = None
    """Fail when more records than this failed or went unjudged. Below 1 it is a share, from 1 on a count."""

    baseline: Annotated[str | None, _gate(form_title="Baseline", clearable=True)] = Field(None, min_length=1)
    """Fail when a label does worse than in this run: a run's id or folder, or `last` for the last that passed."""

    series: Annotated[str | None, _gate(form_title="Series")] = Field(None, min_length=1)
    """Runs with this name share their history and artifact keys. By default, the input's name."""

    @model_validator(mode="after")
    def _check_min_recall(self) -> Self:
        if self.min_recall == {}:
            raise ValueError("min_recall names no label, so it would check nothing")
        return self
