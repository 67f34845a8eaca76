"""Mis-shaped input files of each format, with a planted value in some position.

    @given(misshapen_inputs())
    def test_something(tmp_path_factory, case):
        path = case.write(tmp_path_factory.mktemp("input"))
        ...  # read `path` with `case.settings`, as data, gold or spans
        assert not planted_in(whatever_was_shown)

`each_misshapen_input()` lists one case for each format and position, for tests too slow for Hypothesis.
"""

import csv
import io
import json
import re
from dataclasses import dataclass, field
from itertools import product
from random import Random

from hypothesis import strategies as st

from support.tables import parquet, workbook

PLANTED = ("Zebulon Quartermain", "Quartermain", "zebulon.quartermain@example.org", "4155550171", "ZEBULON_QUARTERMAIN")
FORMATS = ("csv", "tsv", "txt", "xlsx", "jsonl", "json", "parquet", "conll", "brat")
POSITIONS = ("cell", "header", "id", "label", "offset", "key", "sheet", "file name")
FAULTS = (
    "none",
    "no header",
    "second header",
    "title",
    "short row",
    "long row",
    "stray quotes",
    "cut off",
    "bad bytes",
)
SETTINGS = (
    {},
    {"keep": "dept"},
    {"id_column": "id"},
    {"text_column": "body"},
    # Near misses, which invite a message to name the nearest column. They hold no planted word themselves.
    {"text_column": "Quatermain"},
    {"keep": "Zebulan Quatermain"},
    {"id_column": "4155550172"},
    {"sheet": "Quatermain"},
    {"header_row": 2},
)


def planted_in(shown):
    """The parts of planted values that a text holds, in any letter case."""
    return re.findall(r"(?i)zebulon|quartermain|4155550171", str(shown))


@dataclass(frozen=True)
class Misshapen:
    description: str
    files: dict = field(repr=False)
    """The content of each, by its name."""
    settings: dict
    """Fields of InputSettings."""
    in_folder: bool

    def write(self, folder):
        """Returns the path to read. The user types that, so it holds no planted value."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder if self.in_folder else folder / next(iter(self.files))


def misshapen(kind, positions, value=PLANTED[0], fault="none", settings=None):
    rows = [_row(number, value, positions) for number in (1, 2, 3)]
    stem = f"{value}/{value}" if "file name" in positions else "data"
    contents = _WRITERS[kind](rows, fault, value if "sheet" in positions else "Data")
    files = {f"{stem}.{suffix}": _damaged(content, fault) for suffix, content in contents.items()}
    if "file name" in positions:
        files |= {f".{value}": b"hidden", f"{value}.pdf": b"%PDF"}
    description = f"{kind}, {fault}, {PLANTED.index(value)} in {' and '.join(sorted(positions))}"
    return Misshapen(description, files, settings or {}, "file name" in positions)


def misshapen_inputs(formats=FORMATS):
    return st.builds(
        misshapen,
        st.sampled_from(formats),
        st.sets(st.sampled_from(POSITIONS), min_size=1, max_size=3),
        st.sampled_from(PLANTED),
        st.just("none") | st.sampled_from(FAULTS),
        st.just({}) | st.sampled_from(SETTINGS),
    )


def each_misshapen_input(seed=0):
    random = Random(seed)
    return [
        misshapen(kind, {position}, random.choice(PLANTED), random.choice(FAULTS), random.choice(SETTINGS))
        for kind, position in product(FORMATS, POSITIONS)
    ]


def _row(number, value, positions):
    def at(position, usual):
        return value if position in positions else usual

    # Nothing tells a lone unknown word from a label, unless the text has it.
    name = value if "cell" in positions or ("label" in positions and value == "Quartermain") else "Ivo" + "r" * number
    span = {"start": 5, "end": at("offset", 5 + len(name)), "label": at("label", "person"), at("key", "note"): 1}
    return {
        "id": at("id", str(number)),
        at("header", "text"): f"Call {name} now",
        "dept": at("cell", "ops"),
        "spans": [span],
    }


def _grid(rows, fault):
    header = list(rows[0])
    first, *rest = [[json.dumps(cell) if isinstance(cell, list) else cell for cell in row.values()] for row in rows]
    return {
        "no header": [first, *rest],
        "second header": [header, first, header[::-1], *(row[::-1] for row in rest)],
        "title": [first[1:2], [], header, *rest],
        "short row": [header, first[2:3], *rest],
        "long row": [header, first + first, *rest],
    }.get(fault, [header, first, *rest])


def _delimited(suffix, delimiter):
    def write(rows, fault, sheet):
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter).writerows(_grid(rows, fault))
        return {suffix: out.getvalue().encode()}

    return write


def _items(rows, fault):
    first, *rest = rows
    return {
        "no header": [list(row.values()) for row in rows],
        "second header": [first, *({str(cell): key for key, cell in row.items()} for row in rest)],
        "title": [first["dept"], *rest],
        "short row": [{"id": first["id"]}, *rest],
        "long row": [first | {"spans": [list(first["spans"][0].values())[::-1]]}, *rest],
    }.get(fault, rows)


def _json(rows, fault, sheet):
    items = _items(rows, fault)
    return {"json": json.dumps(items if sheet == "Data" else {sheet: items, f"{sheet} 2": []}, indent=1).encode()}


def _json_lines(rows, fault, sheet):
    return {"jsonl": "".join(f"{json.dumps(item)}\n" for item in _items(rows, fault)).encode()}


def _xlsx(rows, fault, sheet):
    def name_sheets(book):
        for number, one in enumerate(book):
            one.title = f"{sheet[:28]} {number}"

    return {"xlsx": workbook(_grid(rows, fault), [[sheet]], edit=name_sheets)}


def _parquet(rows, fault, sheet):
    names = map(str, rows[0].values()) if fault == "no header" else rows[0]
    return {"parquet": parquet(dict(zip(names, zip(*(row.values() for row in rows), strict=True), strict=True)))}


def _conll(rows, fault, sheet):
    lines = []
    for row in rows:
        _, text, dept, (span,) = row.values()
        words = text.split()
        tags = ["O", f"B-{span['label']}", *[f"I-{span['label']}"] * (len(words) - 3), "O"]
        for word, tag in zip(words, tags, strict=True):
            is_reversed = fault == "no header" or (fault == "second header" and row is not rows[0])
            fields = {"short row": [word], "long row": [row["id"], word, tag, dept]}.get(fault, [word, tag])
            lines.append("\t".join(fields[::-1] if is_reversed else fields))
        lines.append("")
    return {"conll": "\n".join(lines).encode()}


def _brat(rows, fault, sheet):
    _, text, _, (span,) = rows[0].values()
    value = "" if fault == "short row" else text[5:-4]
    return {"txt": text.encode(), "ann": f"T1\t{span['label']} {span['start']} {span['end']}\t{value}\n".encode()}


def _damaged(content, fault):
    middle = len(content) * 2 // 3
    return {
        "stray quotes": content.replace(b"ops", b'"ops', 1).replace(b"now", b'now"'),
        "cut off": content[:middle],
        "bad bytes": content[:middle] + b"\x81\xff" + content[middle:],
    }.get(fault, content)


_WRITERS = {
    "csv": _delimited("csv", ","),
    "tsv": _delimited("tsv", "\t"),
    "txt": _delimited("txt", ";"),
    "xlsx": _xlsx,
    "jsonl": _json_lines,
    "json": _json,
    "parquet": _parquet,
    "conll": _conll,
    "brat": _brat,
}
