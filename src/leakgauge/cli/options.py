"""The options that commands share. Each is also a key of the settings file, which it overrides."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


Input = Annotated[str, Argument(help="A file, a folder or a quoted pattern. `sample` is the bundled sample.")]
Out = Annotated[Path, Option("--out", "-o", help="A new or empty folder, or an earlier run's.", metavar="DIR")]
Config = Annotated[Path | None, Option("--config", "-c", help="A YAML file of settings.", metavar="FILE")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show Prefect's logs.")]

TextColumn = Annotated[list[str] | None, _option("Input", "The column with the text. Repeatable.", metavar="NAME")]
IdColumn = Annotated[str | None, _option("Input", "The column that names each record.", metavar="NAME")]
Keep = Annotated[list[str] | None, _option("Input", "A column to pass through untouched. Repeatable.", metavar="NAME")]
Format = Annotated[str | None, _option("Input", "The format, where the file's name does not tell it.")]
Encoding = Annotated[str | None, _option("Input", "The encoding, such as cp1251.")]
Delimiter = Annotated[str | None, _option("Input", "The character between cells, or `tab`.")]
Sheet = Annotated[str | None, _option("Input", "The workbook's sheet, by name or number.")]
HeaderRow = Annotated[int | None, _option("Input", "The row of column names, or 0 for none.")]

Labels = Annotated[str | None, _option("Anonymizing", "Only these types. By default, all.", metavar="A,B")]
DataSummary = Annotated[str | None, _option("Anonymizing", "What the data is, to help an LLM read it.")]
Detector = Annotated[str | None, _option("Anonymizing", "default, rules, or a model's folder or Hugging Face id.")]
Strategy = Annotated[
    str | None,
    _option("Anonymizing", "redact (default), placeholder, annotate, mask, hash, substitute, encrypt or rewrite."),
]
Strict = Annotated[bool | None, _option("Anonymizing", "In rewrite mode, indirect identifiers count too.")]
Repair = Annotated[bool | None, _option("Anonymizing", "Also mask what the judge found.")]

Judge = Annotated[str | None, _option("Judging", "embedded, llm or both. By default the LLM, where one is set.")]
JudgeUrl = Annotated[
    str | None,
    _option("Judging", "An OpenAI-compatible endpoint. Its key is read from LEAKGAUGE_API_KEY.", metavar="URL"),
]
JudgeModel = Annotated[str | None, _option("Judging", "The model's name at that endpoint.", metavar="NAME")]
JudgeSample = Annotated[float | None, _option("Judging", "Judge only this share of the records.", metavar="SHARE")]
Matching = Annotated[str | None, _option("Judging", "position (default), or value as NeMo Anonymizer matches.")]
Validity = Annotated[bool | None, _option("Judging", "Ask an LLM whether each detection is right.")]

MinCoverage = Annotated[float | None, _option("Gates", "Exit 1 below this verified coverage.", metavar="X")]
MinF1 = Annotated[float | None, _option("Gates", "Exit 1 below this strict F1.", metavar="X")]
MinRecall = Annotated[float | None, _option("Gates", "Exit 1 if any label's recall is below this.", metavar="X")]
MaxUnjudged = Annotated[float | None, _option("Gates", "Exit 1 above this count, or share, of unjudged records.")]
Baseline = Annotated[str | None, _option("Gates", "Exit 1 on a regression from a run's id or folder, or `last`.")]
Series = Annotated[str | None, _option("Gates", "The run's name in the history. By default, the input's.")]

CacheDir = Annotated[str | None, _option("Running", "Keep the cache here. Dask workers must share it.", metavar="DIR")]
DaskScheduler = Annotated[str | None, _option("Running", "Run the batches on this Dask cluster.", metavar="ADDRESS")]


def given_settings(arguments: Mapping[str, object]) -> dict[str, object]:
    """Those of a command's arguments that are settings, and that the user gave."""
    from leakgauge.config.run import SETTING_NAMES

    return {name: value for name, value in arguments.items() if name in SETTING_NAMES and value is not None}
