"""What the anonymized file has to look like to match the input."""

from dataclasses import dataclass

from leakgauge.model.document import JSON_COLUMN

FOLDER_OF_TEXTS = "texts"
DOCUMENTS = "documents"


@dataclass(frozen=True)
class Layout:
    """Holds column names, and nothing from the rows."""

    format: str = "jsonl"
    """The name of a format that has a writer, FOLDER_OF_TEXTS or DOCUMENTS."""
    suffix: str = ".jsonl"
    """Ends in .gz when the input was compressed, and is empty for a folder."""
    id_column: str = "id"
    text_columns: tuple[str, ...] = ("text",)
    keep: tuple[str, ...] = ()
    delimiter: str = ","
    byte_order_mark: bool = False
    """Excel needs one to read UTF-8, so CSV that did not come as plain UTF-8 goes back with one."""
    integer_ids: bool = False
    numbered: bool = False
    """Row numbers stand in for the ids, which are file names and so may be people's names."""
    ids_are_named: bool = False
    """The user asked for this id column, so it is published whatever it gives away."""
    date_columns: tuple[str, ...] = ()
    """Kept columns whose dates travel as ISO text."""
    arrow_schema: str = ""
    """The types of a Parquet file's id and kept columns, in base64."""
    nested: bool = False
    """Each row is one JSON value. `id_column` is then empty where the rows get no id."""
    is_array: bool = True
    typed: tuple[str, ...] = ()
    """The columns whose cells are replaced whole. The id column may be one."""
    order: tuple[str, ...] = ()
    """The columns after the id. Without it the texts come first, and then the kept columns."""
    is_restored: bool = False
    """The cells are the input's own again, so none is guarded against running as a formula."""

    @property
    def columns(self) -> tuple[str, ...]:
        if self.nested:
            return (JSON_COLUMN,)
        return (self.id_column, *(self.order or (*self.text_columns, *self.keep)))

    @property
    def publishes_ids(self) -> bool:
        """In a column of their own, and by no strategy."""
        return not (self.numbered or self.id_column in self.typed)
