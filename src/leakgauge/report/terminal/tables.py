"""Rows of figures as a table in the terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from leakgauge.report.escape import printable
from leakgauge.report.tables import cell_text

_PIPED_WIDTH = 200


def print_rows(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    """Labels come from the user's files, so they are shown as plain text. Prints nothing for no rows."""
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name in rows[0]:
        words = any(isinstance(row[name], str) for row in rows)
        table.add_column(name, justify="left" if words else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell_text(value))) for value in row.values()))
    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(Text(printable(title), style="bold"), table, "", sep="\n")
