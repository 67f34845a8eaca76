"""The flat settings models that users fill in. A key of the settings file is a field of `RunSettings`."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from leakgauge.anonymize.columns import as_column_types
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import SettingsError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source_settings import SourceSettings
from leakgauge.llm.settings import LlmSettings as LlmSettings
from leakgauge.measure.settings import EvaluateConfig, GateSettings
from leakgauge.model.settings import Option
from leakgauge.plugins import JUDGE_GROUP as JUDGE_GROUP
from leakgauge.plugins import installed_plugins as installed_plugins
from leakgauge.settings.files import read_settings, validate_settings


class AnonymizerConfig(InputSettings, DetectorSettings, StrategySettings, EvaluateConfig):
    """What to find and how to replace it."""

    data_summary: Annotated[str | None, Option("Anonymizing", form_title="Data summary")] = None
    """What the data is, to help an LLM read its values. Put no personal data here."""
    strict_entity_protection: Annotated[bool, Option("Anonymizing")] = False
    """In rewrite mode, indirect identifiers count too."""
    repair: Annotated[bool, Option("Anonymizing", commands=("run", "preview"))] = False
    """In replace mode, also mask what the judge found."""
    corrections: Annotated[
        tuple[str, ...], Option("Anonymizing", commands=("run", "preview"), metavar="RUN", form_title="Corrections")
    ] = ()
    """The folder of a reviewed run. Its leaks are masked, and what was found harmless is neither masked nor flagged."""
    batch_size: int = Field(default=1000, ge=1)
    """The most records in a batch."""
    cache_dir: Annotated[Path | None, Option("Running", commands=("run", "audit", "clear"), metavar="DIR")] = None
    """Where the cache is kept, if not under LEAKGAUGE_HOME. On Dask, a folder that all workers share."""
    cache_days: float = Field(default=7, gt=0)
    """Days after its last use that a cache entry is deleted."""

    @property
    def strict(self) -> bool:
        return self.strict_entity_protection and self.rewrites

    @property
    def batches_in_flight(self) -> int:
        """Enough to keep two cores busy, and to have the next LLM requests ready when a batch ends."""
        concurrency = max((model.concurrency for model in self.models.values()), default=0)
        return min(4 + concurrency // 4, 32)

    @property
    def repairs(self) -> bool:
        """Whether the repair step runs. The rewrite step does its own repairs."""
        return self.repair and not self.rewrites

    @property
    def rates_rewrites(self) -> bool:
        return self.rewrites and self.roles.rewrite_judge is not None

    @field_validator("corrections", mode="before")
    @classmethod
    def _one_folder_or_many(cls, value: object) -> object:
        folders = value if isinstance(value, list | tuple) else [value]
        return tuple(str(one) if isinstance(one, Path) else one for one in folders)

    @field_validator("cache_dir")
    @classmethod
    def _absolute(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser().absolute()

    @model_validator(mode="after")
    def _check_judge_sample(self) -> Self:
        if (self.judge_sample or 1) < 1 and (self.rewrites or self.repair):
            raise ValueError("judge_sample cannot go with rewrite or repair, which need every record judged")
        return self


class RunSettings(AnonymizerConfig, GateSettings, SourceSettings):
    key_secret: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")
    """The name of a Prefect Secret block that holds the key for hash, substitute and encrypt."""
    notification_block: str | None = Field(default=None, pattern=r"^[a-z0-9-]+/[a-z0-9-]+$")
    """The Prefect block to call when a gate fails, such as slack-webhook/privacy."""
    dask_scheduler: Annotated[str | None, Option("Running", commands=("run", "audit"), metavar="ADDRESS")] = None
    """The address of a Dask scheduler to run the batches on."""


SETTING_NAMES = frozenset({*RunSettings.model_fields, "labels"})


def load_settings(file: str | Path | None, *overrides: Mapping[str, object]) -> RunSettings:
    """Read the file, then apply the overrides in order. An override that is None or empty is skipped."""
    values = dict(read_settings(Path(file))) if file else {}
    for key, value in chain.from_iterable(layer.items() for layer in overrides):
        if value is None or value in ("", [], ()):
            continue
        if key in ("labels", "entity_labels"):
            values.pop("labels", None)
            values.pop("entity_labels", None)
        in_file = values.get(key)
        if key == "columns":
            value = _with_more_columns(in_file, value)
        # Naming the file's own strategy again keeps its options.
        if not (key == "strategy" and isinstance(in_file, dict) and in_file.get("kind") == value):
            values[key] = value
    return validate_settings(RunSettings, values)


def _with_more_columns(earlier: object, later: object) -> object:
    """A column's type adds to those before it. Dropping them would stop their values being masked in the text."""
    try:
        return {**as_column_types(earlier), **as_column_types(later)}
    except (TypeError, ValueError):
        raise SettingsError("columns must give each name a type, such as `name: person` or name=person.") from None
