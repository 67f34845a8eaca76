"""Where the data comes from and goes to, when that is not a local file, and which of it a run takes."""

from functools import partial
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from leakgauge.formats.addresses import holds_credentials
from leakgauge.model.settings import Option, Settings

_for_both = partial(Option, "Sources", commands=("run", "audit"))
_for_run = partial(Option, "Sources", commands=("run",))
_reading = partial(Option, "Sources")


class SourceSettings(Settings):
    database_env: Annotated[str | None, _reading(metavar="NAME", form_title="Database variable")] = None
    """For an input such as `sql:tickets`, the name of the environment variable with the database's address."""
    database_secret: Annotated[str | None, _for_both(metavar="NAME", form_title="Database secret")] = Field(
        default=None, pattern=r"^[a-z0-9-]+$"
    )
    """The name of a Prefect Secret block with the database's address."""
    query_file: Annotated[str | None, _reading(metavar="FILE", form_title="Query file")] = None
    """A file with one SELECT, to read in place of a table. What follows `sql:` then only names the input."""
    out_table: Annotated[str | None, _for_run(metavar="NAME", form_title="Output table")] = Field(None, min_length=1)
    """Also write the anonymized rows to this table of the same database, in one transaction."""
    private_out: Annotated[str | None, _for_both(metavar="DIR", form_title="Private output")] = None
    """With a remote --out, where to keep the whole run, including `private/`. The default is a local folder."""
    incremental: Annotated[bool, _for_run(form_title="Incremental")] = False
    """Take only the rows that are new or changed since the series' last finished run, and those that failed in it."""
    cursor_column: Annotated[str | None, _for_run(metavar="NAME", form_title="Cursor column")] = None
    """A column that grows whenever its row changes, such as updated_at. An incremental run then reads fewer rows."""

    @field_validator("database_env")
    @classmethod
    def _only_a_name(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("must be the name of an environment variable, and not the address itself")
        return name

    @field_validator("private_out")
    @classmethod
    def _without_credentials(cls, address: str | None) -> str | None:
        if address and holds_credentials(address):
            raise ValueError("must hold no credentials, which come from the environment")
        return address

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.database_env and self.database_secret:
            raise ValueError("give database_env or database_secret, not both")
        if self.cursor_column and not self.incremental:
            raise ValueError("cursor_column needs incremental")
        return self
