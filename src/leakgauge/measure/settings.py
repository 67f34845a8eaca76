"""How a result is judged."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from leakgauge.llm.settings import LlmSettings
from leakgauge.model.settings import Option
from leakgauge.plugins import JUDGE_GROUP, installed_plugins

_BUILT_IN_JUDGES = ("auto", "embedded", "llm", "both")


class EvaluateConfig(LlmSettings):
    """How a result is judged. Coverage always runs."""

    judge: Annotated[str, Option("Judging")] = "auto"
    """`embedded`, `llm`, `both` or an installed plug-in's name. By default the LLM if one is set, else `embedded`."""
    embedded_judge_model: str | None = None
    """The embedded judge's token classifier, as a folder or a Hugging Face id."""
    judge_sample: Annotated[float | None, Option("Judging", commands=("run", "audit"), metavar="SHARE")] = Field(
        default=None, gt=0, le=1
    )
    """The share of the records to judge, for very large runs."""
    matching: Annotated[Literal["position", "value"], Option("Judging", form_title="Matching")] = "position"
    """By default a value must be hidden wherever it stands. `value` matches as NeMo Anonymizer does."""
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
