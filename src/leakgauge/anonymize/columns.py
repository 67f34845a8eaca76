"""What the columns of a table hold, and whom a row is about."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, StringConstraints, field_validator, model_validator

from leakgauge.anonymize.strategies import ReplaceStrategy
from leakgauge.model.labels import canonical, resolve
from leakgauge.model.settings import Command, Option, Settings

TEXT, KEEP = "text", "keep"


class ColumnType(Settings):
    label: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"[^\W_]")]
    """A label, or `text` for free text, or `keep` for a column that is copied."""
    strategy: ReplaceStrategy | None = None
    """By default the label's."""

    @model_validator(mode="before")
    @classmethod
    def _label_alone(cls, given: object) -> object:
        return {"label": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check_strategy(self) -> "ColumnType":
        if self.strategy and self.role:
            raise ValueError("a strategy goes with a label, not with text or keep")
        return self

    @property
    def role(self) -> str | None:
        return self.label.lower() if self.label.lower() in (TEXT, KEEP) else None


_TYPED: tuple[Command, ...] = ("run", "audit", "preview", "mask")


class ColumnSettings(Settings):
    columns: Annotated[
        dict[str, ColumnType],
        Option(
            "Input",
            commands=_TYPED,
            flag="--column",
            value_type=list[str],
            metavar="NAME=TYPE",
            form_title="Column types",
            form_hint="Add an item for each column, written as NAME=TYPE, such as name=person or notes=text.",
        ),
    ] = Field(default_factory=dict)
    """A column's type: `text`, `keep`, or a label such as `person`. With a label, each cell is replaced whole."""
    subject_column: Annotated[
        str | None, Option("Input", commands=_TYPED, metavar="NAME", form_title="Subject column")
    ] = None
    """The column that says whom a row is about. A subject has the same pseudonyms and date shift in every row."""

    @property
    def column_labels(self) -> dict[str, str]:
        """The canonical label of each typed column."""
        return {name: canonical(one.label, self._aliases) for name, one in self.columns.items() if not one.role}

    @property
    def subject_label(self) -> str:
        """For a subject column that was given no type."""
        return resolve(self.subject_column or "", self._aliases) or "identifier"

    @property
    def _aliases(self) -> Mapping[str, str] | None:
        """`label_aliases` is a field of DetectorSettings, with which the run's settings combine this model."""
        return getattr(self, "label_aliases", None)

    @field_validator("columns", mode="before")
    @classmethod
    def _mapping_or_pairs(cls, given: object) -> object:
        return as_column_types(given)


def as_column_types(given: object) -> Any:
    """A mapping by column name, also from NAME=TYPE pairs. Anything else is left for validation to refuse."""
    if isinstance(given, Mapping):
        return {str(name) if type(name) is int else name: kind for name, kind in given.items()}
    pairs = [given] if isinstance(given, str) else given or []
    if isinstance(pairs, list | tuple) and all(isinstance(pair, str) for pair in pairs):
        return dict(pair for line in pairs for pair in _read_pairs(line))
    return given


def _read_pairs(line: str) -> list[tuple[str, str]]:
    """`name=person` or `name: person`, or several with commas between them. A name may hold any of these signs."""
    sign = "=" if "=" in line else ":"
    line = line.replace(" = ", "=").rstrip(", ")
    parts = re.split(r",\s*", line)
    pairs = [part.rpartition(sign) for part in (parts if all(sign in part for part in parts) else [line])]
    if not all(name and "," not in kind for name, _, kind in pairs):
        raise ValueError("each must be written as NAME=TYPE, such as name=person")
    return [(name, kind) for name, _, kind in pairs]


def with_column_roles(given: object) -> object:
    """`body: text` is another way to write `text_column: body`, and likewise `keep`."""
    if not (isinstance(given, Mapping) and given.get("columns")):
        return given
    try:
        roles = {name: ColumnType.model_validate(one).role for name, one in as_column_types(given["columns"]).items()}
    except (ValueError, AttributeError):  # the field's own validation says what is wrong
        return given
    merged = dict(given)
    for setting, role in (("text_column", TEXT), ("keep", KEEP)):
        listed = given.get(setting) or ()
        listed = list(listed) if isinstance(listed, list | tuple) else [listed]
        merged[setting] = [*listed, *(name for name in roles if roles[name] == role and name not in listed)]
    return merged
