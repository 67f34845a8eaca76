"""Keeps the cells of an attached CSV file from running as formulas. Nothing else in the file changes."""

import re
from collections.abc import Callable

from leakgauge.formats.values import escape_unless_number, unescape_formula

_DELIMITERS = ",;\t"


def guarded(table: str) -> str:
    return _with_each_cell(table, escape_unless_number)


def unguarded(table: str) -> str:
    return _with_each_cell(table, unescape_formula)


def _with_each_cell(table: str, change: Callable[[str], str]) -> str:
    """A spreadsheet may split at any of the usual delimiters, so only the file's own can start a quoted cell."""
    first_line = table.partition("\n")[0]
    named = re.match(r"(?i)sep=(.)", first_line)
    own = re.escape(named[1] if named else max(_DELIMITERS, key=first_line.count))
    quoted = rf'(?<![^{own}\n])"(?P<quoted>(?:[^"]|"")*+)"(?![^{own}\n])'
    bare = rf'(?P<opening>(?: *")*+)(?P<bare>[^{own}{_DELIMITERS}\n]*)'

    def changed(cell: re.Match[str]) -> str:
        return f'"{change(cell["quoted"])}"' if cell["bare"] is None else cell["opening"] + change(cell["bare"])

    return re.sub(f"{quoted}|{bare}", changed, table)
