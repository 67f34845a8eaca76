"""How a result is judged, and the gates that it has to pass."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from leakgauge.llm.settings import LlmSettings
from leakgauge.model.metrics import Interval
from leakgauge.model.settings import Option, Settings
from leakgauge.plugins import JUDGE_GROUP, installed_plugins

if TYPE_CHECKING:
    from leakgauge.measure.metrics import RunMetrics

NO_GOLD = "no identifiers were marked in advance (--gold-column names a column of them)"
_BUILT_IN_JUDGES = ("auto", "embedded", "llm", "both")


class EvaluateConfig(LlmSettings):
    """How a result is judged. Coverage always runs."""

    judge: Annotated[str, Option("Judging")] = "auto"
    """What looks for leaks: `embedded`, `llm`, `both` or a plug-in's name. The default is `llm` if an LLM is set,
    or else `embedded`."""
    embedded_judge_model: str | None = None
    """The embedded judge's token classifier, as a folder or a Hugging Face id."""
    judge_sample: Annotated[float | None, Option("Judging", commands=("run", "audit"), metavar="SHARE")] = Field(
        default=None, gt=0, le=1
    )
    """The share of the records to judge, for very large runs."""
    matching: Annotated[Literal["position", "value"], Option("Judging", form_title="Matching")] = "position"
    """When a value counts as hidden. The default, `position`, checks each place where the value stands. `value`
    compares values, as NeMo Anonymizer does."""
    compute_detection_validity: Annotated[bool, Option("Judging")] = False
    """Also ask an LLM whether each detection is right."""
    judge_surrogates: Annotated[bool, Option("Judging", commands=("run", "preview"), form_title="Judge surrogates")] = (
        False
    )
    """With substitute, also ask an LLM whether each surrogate is plausible. It is sent the original values."""

    @property
    def judges_by_llm(self) -> bool:
        if self.judge in ("embedded", "llm", "both"):
            return self.judge != "embedded"
        return bool(self.alias_for("entity_coverage_judge"))

    @property
    def judges_embedded(self) -> bool:
        return self.judge == "both" or not (self.judges_by_llm or self.judge_plugin)

    @property
    def judge_plugin(self) -> str | None:
        return None if self.judge in _BUILT_IN_JUDGES else self.judge

    @field_validator("judge")
    @classmethod
    def _known_judge(cls, name: str) -> str:
        if (built_in := name.strip().casefold()) in _BUILT_IN_JUDGES:
            return built_in
        if name not in (plugins := installed_plugins(JUDGE_GROUP)):
            raise ValueError(f"must be one of {', '.join([*_BUILT_IN_JUDGES, *plugins])}")
        return name


Share = Annotated[float, Field(ge=0, le=1)]
_ShareOrCount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_gate = partial(Option, "Gates", commands=("run", "audit"))


@dataclass(frozen=True)
class Bound:
    """Makes a setting a gate: a floor or a ceiling for one figure."""

    subject: str
    figure: Callable[["RunMetrics"], float | None]
    why_null: Callable[["RunMetrics"], str]
    is_ceiling: bool = False
    limits_leaks: bool = False
    """It is a share that must be hidden, which the gold and the known values have to reach too."""
    sampled: Callable[["RunMetrics"], Interval | None] = lambda _: None
    """The figure's interval where reading a sample, or more of it, would narrow it."""


def _is_all_labelled(run: "RunMetrics") -> bool:
    return run.records.labelled >= run.records.total - run.records.failed


class GateSettings(Settings):
    """A gate that is not set is not checked. A figure that is null fails its gate."""

    min_hidden: Annotated[
        Share | None,
        _gate(metavar="X", form_title="Minimum hidden"),
        Bound(
            "The hidden share, at the low end of its range,",
            lambda run: run.estimate.interval[0] if run.estimate.interval else None,
            lambda run: str(run.estimate.reason),
            limits_leaks=True,
            sampled=lambda run: (
                None if run.estimate.basis == "gold" and _is_all_labelled(run) else run.estimate.interval
            ),
        ),
    ] = None
    """Fail when the share of identifiers that are hidden may be below this, from 0 to 1. The low end of the
    estimate counts."""

    min_coverage: Annotated[
        Share | None,
        _gate(metavar="X", form_title="Minimum coverage"),
        Bound(
            "The share that a second check confirms as hidden",
            lambda run: run.verified_coverage,
            lambda run: run.why_coverage_is_undefined,
            limits_leaks=True,
        ),
    ] = None
    """Fail when verified coverage, the share that the judge confirms as hidden, is below this, from 0 to 1."""

    min_precision: Annotated[
        Share | None,
        _gate(metavar="X", form_title="Minimum precision"),
        Bound(
            "The share of the masking that was needed, at the low end of its range,",
            lambda run: run.masking.interval[0] if run.masking.interval else None,
            lambda run: str(run.masking.reason),
            sampled=lambda run: None if run.masking.basis == "gold" else run.masking.interval,
        ),
    ] = None
    """Fail when the share of the masking that was needed may be below this, from 0 to 1. The low end of the
    estimate counts."""

    min_f1: Annotated[
        Share | None,
        _gate(metavar="X", form_title="Minimum F1"),
        Bound("The match with the identifiers marked in advance (F1)", lambda run: run.f1, lambda _: NO_GOLD),
    ] = None
    """Fail when the strict entity-level micro F1 is below this, from 0 to 1. Needs gold spans."""

    max_linkage: Annotated[
        Share | None,
        _gate(metavar="X", form_title="Maximum linkage"),
        Bound(
            "The share of people whom a simple attack picks out, at the high end of its range,",
            lambda run: run.risk.linkage.interval[1] if run.risk.linkage and run.risk.linkage.interval else None,
            lambda run: str(run.risk.linkage.reason) if run.risk.linkage else "the attack was not run",
            is_ceiling=True,
        ),
    ] = None
    """Fail when the linkage attack may pick out more than this share of the people, from 0 to 1."""

    min_recall: Annotated[Share | dict[str, Share] | None, _gate(metavar="X")] = None
    """Fail when a label's recall of gold spans or known values is below this. A settings file may give a limit for
    each label."""

    min_k: Annotated[
        int | None,
        _gate(metavar="N", form_title="Minimum k"),
        Bound(
            "The size of the smallest group of people who look alike",
            lambda run: run.risk.table and run.risk.table.k,
            lambda run: str(run.risk.table and run.risk.table.reason),
        ),
    ] = Field(None, ge=1)
    """Fail when a group of people with the same quasi-identifiers is smaller than this."""

    max_unjudged: Annotated[_ShareOrCount | None, _gate(form_title="Maximum unjudged")] = None
    """Fail when more records than this failed or were not judged. A number below 1 is a share of the records."""

    baseline: Annotated[str | None, _gate(form_title="Baseline", clearable=True)] = Field(None, min_length=1)
    """Fail when a label does worse than in this run. Give its id or folder, or `last` for the last run that passed."""

    series: Annotated[str | None, _gate(form_title="Series")] = Field(None, min_length=1)
    """Runs with this name share their history and artifact keys. By default, the input's name."""

    @model_validator(mode="after")
    def _check_min_recall(self) -> Self:
        if self.min_recall == {}:
            raise ValueError("min_recall names no label, so it would check nothing")
        return self
