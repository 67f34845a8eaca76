"""Lays fields out as forms, tables and machine formats."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from leakgauge.train.examples import Example, Piece


class FormField(NamedTuple):
    key: str
    write_value: Callable[[], Example]


class _Pairs(NamedTuple):
    """KEY in `before` and `after` stands for the field's name."""

    before: str
    after: str
    between: str
    opening: str = ""
    closing: str = ""


def _snake(key: str) -> str:
    return "_".join(key.lower().replace(".", "").replace("'", "").split())


def _camel(key: str) -> str:
    first, *rest = _snake(key).split("_")
    return first + "".join(map(str.title, rest))


def _pascal(key: str) -> str:
    return _title(key).replace(" ", "")


def _title(key: str) -> str:
    return " ".join(word[0].upper() + word[1:] for word in key.split())


_Spelling = Callable[[str], str]
_FOR_PEOPLE: tuple[_Spelling, ...] = (*[_title] * 4, lambda key: key[0].upper() + key[1:], str.upper, str, _pascal)
_FOR_MACHINES: tuple[_Spelling, ...] = (*[_snake] * 3, _camel, _camel, _pascal, _title, lambda key: _snake(key).upper())

_FORMS = (
    *[_Pairs("KEY: ", "", "\n")] * 5,
    *[_Pairs("**KEY:** ", "", "\n"), _Pairs("- **KEY**: ", "", "\n"), _Pairs("- KEY: ", "", "\n")] * 2,
    *(_Pairs("KEY: ", "", between) for between in (", ", "; ", " | ", " ", ". ", "    ")),
    *(_Pairs(before, "", "\n") for before in ("KEY - ", "KEY\t", "KEY\n", "KEY:\n", "KEY ..... ", "* KEY : ", "KEY ")),
    _Pairs("| KEY | ", " |", "\n", "| Field | Value |\n|---|---|\n"),
    _Pairs("KEY: [", "]", "\n"),
    _Pairs("KEY: __", "__", "\n"),
    _Pairs("<li><b>KEY:</b> ", "</li>", "\n", "<ul>\n", "\n</ul>"),
    _Pairs("<tr><td>KEY</td><td>", "</td></tr>", "\n"),
)
_DATA = (
    *[_Pairs('"KEY": "', '"', ", ", "{", "}"), _Pairs('  "KEY": "', '"', ",\n", "{\n", "\n}")] * 2,
    _Pairs('"KEY":"', '"', ",", '{"data":[{', "}]}"),
    _Pairs("'KEY': '", "'", ", ", "{", "}"),
    _Pairs("<KEY>", "</KEY>", "\n", "<record>\n", "\n</record>"),
    _Pairs('KEY="', '"', " ", "<entry ", "/>"),
    _Pairs("  KEY: ", "", "\n", "spec:\n"),
    _Pairs('KEY: "', '"', "\n"),
    *(_Pairs("KEY=", "", between) for between in (" ", "\n", "&", ", ", ";")),
    _Pairs("KEY = '", "'", ", ", "UPDATE accounts SET ", ";"),
    _Pairs('KEY="', '"', ", ", "create(", ")"),
)
_TABLES = (("", ",", ""), ("", ",", ""), ('"', '","', '"'), ("", ";", ""), ("", "\t", ""), ("| ", " | ", " |"))


def form(fields: list[FormField], random: Random) -> Example:
    return _pairs(fields, random.choice(_FORMS), random.choice(_FOR_PEOPLE))


def data(fields: list[FormField], random: Random) -> Example:
    return _pairs(fields, random.choice(_DATA), random.choice(_FOR_MACHINES))


def table(fields: list[FormField], random: Random) -> Example:
    left, between, right = random.choice(_TABLES)
    spell = random.choice(_FOR_PEOPLE + _FOR_MACHINES)
    fields = fields[:5]
    pieces = [Piece(left + between.join(spell(field.key) for field in fields) + right)]
    for _ in range(random.randint(1, 3)):
        for index, field in enumerate(fields):
            pieces += [Piece(between if index else "\n" + left), *field.write_value()]
        pieces.append(Piece(right))
    return pieces


def line_numbers(_: list[FormField], random: Random) -> Example:
    """The margin of a transcript or a listing, which a PDF gives apart from its lines."""
    first = random.choice((1, 1, random.randint(2, 1200)))
    return [Piece(random.choice("\n\n ").join(map(str, range(first, first + random.randint(4, 28)))))]


def _pairs(fields: list[FormField], layout: _Pairs, spell: _Spelling) -> Example:
    pieces: Example = []
    for field in fields:
        before, after = (part.replace("KEY", spell(field.key)) for part in (layout.before, layout.after))
        pieces += [Piece((layout.between if pieces else layout.opening) + before), *field.write_value(), Piece(after)]
    return [*pieces, Piece(layout.closing)]


LAYOUTS = {"layout.form": form, "layout.data": data, "layout.table": table, "layout.line_numbers": line_numbers}
