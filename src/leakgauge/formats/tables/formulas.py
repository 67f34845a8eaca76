"""Keeps a cell from running as a formula in a spreadsheet."""

import re

# Apostrophes that were there before get one more, so that ours can be told from them.
_FORMULA = re.compile(r"'*[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")
_NUMBER_OR_DASH = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)*(?:[eE][+-]?[0-9]+)?%?|-")


def escape_formula(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    return f"'{text}" if _FORMULA.match(text) else text


def escape_unless_number(cell: str) -> str:
    return cell if _NUMBER_OR_DASH.fullmatch(cell) else escape_formula(cell)


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
