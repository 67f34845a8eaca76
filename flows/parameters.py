"""The flows' parameters, as the UI's form shows them.

They are flat, because Prefect merges overrides shallowly. It also stores them, so lists of names belong in the
settings file. A parameter that is left empty keeps the file's value.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from leakgauge.config.input import InputSettings
from leakgauge.config.run import SETTING_NAMES, RunSettings, load_settings

Input = Annotated[str, Field(title="Input", description="A file, a folder or a pattern. `sample` is the bundled one.")]
Out = Annotated[str, Field(title="Output folder", description="Where the results go.")]
FolderPerRun = Annotated[bool, Field(title="Folder per run", description="Give each run a subfolder of its own.")]
Config = Annotated[str, Field(title="Settings file", description="A YAML file. The fields below override it.")]
TextColumn = Annotated[list[str] | None, Field(title="Text columns", description="By default `text`.")]
IdColumn = Annotated[str, Field(title="Id column", description="By default `id`, or else the row number.")]
Labels = Annotated[str, Field(title="Labels", description="Only these types, such as `person,email`. By default all.")]
DataSummary = Annotated[str, Field(title="Data summary", description="What the data is, for an LLM. No personal data.")]
Strategy = Annotated[
    Literal["redact", "placeholder", "annotate", "mask", "hash", "substitute", "encrypt", "rewrite"] | None,
    Field(title="Strategy", description="How entities are hidden. By default `redact`."),
]
Detector = Annotated[str, Field(title="Detector", description="`default`, `rules`, or a model's folder or hub id.")]
JudgeUrl = Annotated[str, Field(title="Judge URL", description="An OpenAI-compatible endpoint. Text is sent there.")]
JudgeModel = Annotated[str, Field(title="Judge model", description="The model's name at the judge's endpoint.")]
Matching = Annotated[
    Literal["position", "value"] | None,
    Field(title="Matching", description="`position`, the default, wants a value hidden wherever it stands."),
]
MinCoverage = Annotated[
    float | None, Field(title="Minimum coverage", description="Fail below this verified coverage, from 0 to 1.")
]
MinF1 = Annotated[float | None, Field(title="Minimum F1", description="Fail below this strict F1. Needs gold spans.")]
MaxUnjudged = Annotated[
    float | None, Field(title="Maximum unjudged", description="Fail above this many records. Below 1 it is a share.")
]
Baseline = Annotated[
    str, Field(title="Baseline", description="Fail on a regression from this run's id, or from the `last` that passed.")
]
Series = Annotated[str, Field(title="Series", description="Runs of one series share their history and artifact keys.")]
MoreSettings = Annotated[
    dict[str, Any] | None,
    Field(title="More settings", description="Any other key of the settings file. No personal data."),
]
AnonymizedColumn = Annotated[
    list[str] | None, Field(title="Anonymized columns", description="Columns that hold another tool's anonymized text.")
]
Spans = Annotated[
    list[str] | None, Field(title="Span files", description="Files that hold another tool's spans, by id.")
]

Gold = Annotated[str, Field(title="Gold", description="A file or folder of gold spans, in any gold format.")]
Predicted = Annotated[str, Field(title="Predictions", description="A file or folder of spans, in any gold format.")]
ScoresOut = Annotated[str | None, Field(title="Output folder", description="Where the scores and the errors go.")]
Lenient = Annotated[bool, Field(title="Lenient", description="Read ill-formed tags as conlleval does.")]
LabelAliases = Annotated[
    dict[str, str] | None,
    Field(title="Label aliases", description="Your own names, each with the label it stands for."),
]
EntityLabels = Annotated[list[str] | None, Field(title="Labels", description="Score only these. By default all.")]
GoldSettings = Annotated[
    InputSettings | None,
    Field(title="Reading the gold", description="Needed only where the file leaves room for doubt."),
]


def settings_from(parameters: Mapping[str, Any]) -> RunSettings:
    named = {name: value for name, value in parameters.items() if name in SETTING_NAMES}
    return load_settings(parameters["config"], parameters["more_settings"] or {}, named)
