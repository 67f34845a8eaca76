"""The flows' parameters, as the UI's form shows them.

They are flat, because Prefect merges overrides shallowly. It also stores them, so lists of names belong in the
settings file. A parameter that is left empty keeps the file's value.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from leakgauge.config.deployments import PRIVATE_SETTINGS
from leakgauge.config.input import InputSettings
from leakgauge.config.run import SETTING_NAMES, RunSettings, load_settings


def _field(title: str, description: str, **schema: Any) -> Any:
    """Prefect replaces a field's own title with the parameter's name. The form shows both texts without markup."""
    return Field(description=description, json_schema_extra={"title": title, **schema})


def _choice(title: str, description: str, choices: Any) -> Any:
    names = ["not set", *get_args(choices)[1:]]
    return _field(title, description, default="", **{"x-enum-varnames": names})


def _optional(kind: str, **limits: int) -> WithJsonSchema:
    """Two tabs. The second overrides a deployment's value, which an emptied field would not."""
    return WithJsonSchema({"anyOf": [{"title": "Set", "type": kind, **limits}, {"title": "Not set", "type": "null"}]})


# The form would give None a tab of its own, so it is offered an empty value instead.
_None = SkipJsonSchema[None]
_Share = Annotated[float | None, _optional("number", minimum=0, maximum=1)]
_Strategies = Literal["", "redact", "placeholder", "annotate", "mask", "hash", "substitute", "encrypt", "rewrite"]
_Matchings = Literal["", "position", "value"]

Input = Annotated[str, _field("Input", 'A file, a folder or a pattern. "sample" is the bundled sample.')]
Out = Annotated[str, _field("Output folder", "Where the results go.")]
FolderPerRun = Annotated[bool, _field("Folder per run", "Give each run a subfolder of its own.")]
Config = Annotated[str, _field("Settings file", "A YAML file. The fields below override it, where they are set.")]
TextColumn = Annotated[list[str] | _None, _field("Text columns", 'By default "text".', default=[])]
IdColumn = Annotated[str, _field("Id column", 'By default "id", or else the row number.')]
Labels = Annotated[str, _field("Labels", 'Only these types, such as "person,email". By default all.')]
DataSummary = Annotated[str, _field("Data summary", "What the data is, for an LLM. No personal data.")]
Strategy = Annotated[
    _Strategies | _None, _choice("Strategy", "How entities are hidden. By default they are redacted.", _Strategies)
]
Detector = Annotated[str, _field("Detector", '"default", "rules", or the folder or Hugging Face id of a model.')]
JudgeUrl = Annotated[str, _field("Judge URL", "An OpenAI-compatible endpoint. The original text is sent there.")]
JudgeModel = Annotated[str, _field("Judge model", "The model's name at the judge's endpoint.")]
Matching = Annotated[
    _Matchings | _None,
    _choice("Matching", 'By default "position", which wants a value hidden wherever it stands.', _Matchings),
]
MinCoverage = Annotated[_Share, _field("Minimum coverage", "Fail below this verified coverage, from 0 to 1.")]
MinF1 = Annotated[_Share, _field("Minimum F1", "Fail below this strict F1, from 0 to 1. Needs gold spans.")]
MaxUnjudged = Annotated[
    float | None,
    _optional("number", minimum=0),
    _field("Maximum unjudged", "Fail when more records failed or went unjudged. Below 1 it is a share."),
]
Baseline = Annotated[
    str | None,
    _optional("string"),
    _field("Baseline", 'Fail on a regression from the run with this id, or from the "last" that passed.', default=None),
]
Series = Annotated[str, _field("Series", "Runs of one series share their history and artifact keys.")]
MoreSettings = Annotated[
    dict[str, Any] | _None,
    _field(
        "More settings",
        "Any other key of the settings file, but for allow, deny and patterns: Prefect stores what you enter here.",
        default={},
        propertyNames={"not": {"enum": list(PRIVATE_SETTINGS)}},
    ),
]

AnonymizedColumn = Annotated[
    list[str] | _None, _field("Anonymized columns", "Columns that hold another tool's anonymized text.", default=[])
]
Spans = Annotated[list[str] | _None, _field("Span files", "Files that hold another tool's spans, by id.", default=[])]

Gold = Annotated[str, _field("Gold", "A file or folder of gold spans, in any gold format.")]
Predicted = Annotated[str, _field("Predictions", "A file or folder of predicted spans, in any gold format.")]
ScoresOut = Annotated[str | _None, _field("Output folder", "Where the scores and each error go.", default="")]
Lenient = Annotated[bool, _field("Lenient", "Read ill-formed tags as conlleval does, instead of giving no credit.")]
LabelAliases = Annotated[
    dict[str, str] | _None, _field("Label aliases", "Your own names, each with the label it stands for.", default={})
]
EntityLabels = Annotated[list[str] | _None, _field("Labels", "Score only these. By default all.", default=[])]
GoldSettings = Annotated[
    InputSettings | None, _field("How to read the gold", "Needed only where the file leaves room for doubt.")
]


def settings_from(parameters: Mapping[str, Any]) -> RunSettings:
    named = {name: value for name, value in parameters.items() if name in SETTING_NAMES}
    return load_settings(parameters["config"], parameters["more_settings"] or {}, named)
