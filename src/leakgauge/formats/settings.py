"""How to read the input. A setting is needed only where it cannot be detected from the file."""

import codecs
import io
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from leakgauge.anonymize.columns import ColumnSettings, with_column_roles
from leakgauge.model.paths import first_key, fold_name, is_path
from leakgauge.model.settings import Command, Option, Settings

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_READERS: tuple[Command, ...] = ("run", "audit", "preview", "score")


class GroupSettings(Settings):
    """The columns over which a table's risk is measured. They change neither the records nor the output."""

    quasi_identifier: Annotated[
        tuple[str, ...], Option("Input", commands=("run", "audit"), metavar="NAME", form_title="Quasi-identifiers")
    ] = ()
    """A published column or path that an outsider could know, such as age. People with equal values form a group."""
    sensitive_column: Annotated[
        str | None, Option("Input", commands=("run", "audit"), metavar="NAME", form_title="Sensitive column")
    ] = None
    """A published column that a person's group must not give away, such as a diagnosis."""

    @field_validator("quasi_identifier", mode="before")
    @classmethod
    def _each_column_once(cls, given: object) -> object:
        listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
        return tuple({fold_name(str(name)): name for name in listed}.values())

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        folded = set(map(fold_name, self.quasi_identifier))
        if "" in folded:
            raise ValueError("quasi_identifier has an empty name")
        if self.sensitive_column and not folded:
            raise ValueError("sensitive_column is measured within groups, so it needs quasi_identifier")
        if self.sensitive_column and fold_name(self.sensitive_column) in folded:
            raise ValueError("sensitive_column is a quasi_identifier too; choose one")
        return self


class InputSettings(GroupSettings, ColumnSettings):
    text_column: Annotated[
        tuple[str, ...], Option("Input", commands=_READERS, metavar="NAME", form_title="Text columns")
    ] = ()
    """A column to anonymize, or a path such as `messages[].content`. The default is `text`, or a gold file's text."""
    whole_record: Annotated[bool, Option("Input", commands=("run", "audit", "preview"))] = False
    """Anonymize every value of a JSON or Parquet record in place, except the paths that you keep."""
    id_column: Annotated[str | None, Option("Input", commands=_READERS, metavar="NAME", form_title="Id column")] = None
    """The column that names each record. By default `id` where it exists, else the row number."""
    keep: Annotated[tuple[str, ...], Option("Input", commands=("run", "audit", "mask"), metavar="NAME")] = ()
    """A column or path to copy to the output unchanged. A table's columns that are not used or kept are left out."""
    gold_column: Annotated[str | None, Option("Input", commands=("run", "audit", "score"), metavar="NAME")] = None
    """The column that marks the identifiers. You must give it if its name is common, such as `entities` or `label`."""
    encoding: Annotated[str | None, Option("Input", commands=(*_READERS, "mask"))] = None
    """The file's encoding, such as cp1251. UTF-8, Windows-1252 and a byte-order mark are recognized without it."""
    delimiter: Annotated[str | None, Option("Input", commands=(*_READERS, "restore"))] = None
    """The character between cells, or `tab`. Comma, semicolon, tab and bar are recognized without it."""
    sheet: Annotated[str | None, Option("Input", commands=_READERS)] = None
    """The workbook's sheet, by name or by number from 1. By default the one that has the text column."""
    header_row: Annotated[int | None, Option("Input", commands=_READERS)] = Field(default=None, ge=0, le=1000)
    """The row of column names, counted from 1. With 0 there is none, and the columns are named 1, 2, 3 and so on."""
    format: Annotated[str | None, Option("Input", commands=_READERS)] = None
    """The input's format, which is detected by default: csv, tsv, json, jsonl, parquet, xlsx, text, conll, brat,
    documents, or one kind of document such as docx."""

    @property
    def paths(self) -> list[str]:
        """Those that need a row to be read whole. A kept path with a column to itself does not."""
        read = (*self.text_column, *self.column_labels, self.subject_column or "")
        shared = {"*", *map(first_key, (*read, self.id_column or ""))}
        kept = (name for name in self.keep if first_key(name) in shared)
        return list(filter(is_path, (*read, *kept)))

    @property
    def is_nested(self) -> bool:
        return self.whole_record or bool(self.paths)

    @model_validator(mode="before")
    @classmethod
    def _take_roles_from_columns(cls, given: object) -> object:
        return with_column_roles(given)

    @field_validator("text_column", "keep", mode="before")
    @classmethod
    def _one_column_or_many(cls, value: object) -> object:
        return () if value is None else (value,) if isinstance(value, str | int) else value

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        if name is None:
            return None
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError:
            raise ValueError("must name a text encoding, such as utf-8 or cp1252") from None
        return codecs.lookup(name).name

    @field_validator("delimiter")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        if given is None:
            return None
        delimiter = _DELIMITER_NAMES.get(given.lower(), given)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError("must be one character other than a quote or a line end, or the word tab")
        return delimiter
