"""CoNLL: a token a line, its tag in the last column, and an empty line between sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.core import limits
from leakgauge.core.tagging import read_leniently
from leakgauge.errors import InputError
from leakgauge.io.paths import find_files
from leakgauge.io.tables.table import Format, Row, Table
from leakgauge.text import encodings
from leakgauge.text.files import InputFile

_SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bioes")
_TAG = re.compile(r"O|[BIESLU]-[^\W\d][\w.:/-]*")


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[str, ...] = field(repr=False)
    tags: tuple[str, ...]
    """As the file has them."""
    line: int

    @property
    def places(self) -> list[tuple[int, int]]:
        """Where each token stands in the sentence's text, which is its tokens joined by spaces."""
        starts = accumulate((len(token) + 1 for token in self.tokens), initial=0)
        return [(start, start + len(token)) for start, token in zip(starts, self.tokens, strict=False)]


def is_conll(path: str | Path, encoding: str | None = None) -> bool:
    """Whether the path stands for CoNLL files only, by their names or their content."""
    files = find_files(path, encoding)
    try:
        return all(file.suffix in _SUFFIXES or _recognizes(file, InputSettings()) for file in files)
    except InputError:  # not text
        return False


def read_sentences(path: str | Path, encoding: str | None = None) -> Iterator[Sentence]:
    """A line that cannot be read raises InputError: without it, the tokens of two files would not pair up."""
    for file in find_files(path, encoding):
        for sentence in _sentences(file):
            if isinstance(sentence, Row):
                raise InputError(f"{file.name}: {sentence.place.lower()} {sentence.problem}.")
            yield sentence


def _sentences(file: InputFile) -> Iterator[Sentence | Row]:
    """A sentence with a broken line comes as a failed row."""
    tokens: list[str] = []
    tags: list[str] = []
    first = size = 0
    broken = None
    for number, line in chain(file.lines(), [(0, "")]):
        fields = _fields(line or "")
        if line is not None and (not fields or fields[0] == "-DOCSTART-"):
            if broken or tokens:
                yield broken or Sentence(tuple(tokens), tuple(tags), first)
            tokens, tags, size, broken = [], [], 0, None
        elif not broken and not _is_comment(fields):
            size += len(fields[0]) + 1 if line else limits.ROW_CHARACTERS
            if problem := _problem(fields, size):
                broken = Row(f"Line {number}", problem=problem)
                continue
            first = first if tokens else number
            tokens.append(fields[0])
            tags.append(fields[-1])


def _problem(fields: Sequence[str], size: int) -> str | None:
    if size > limits.TEXT_CHARACTERS:
        return f"is in a sentence that {limits.too_long(limits.TEXT_CHARACTERS)}"
    if len(fields) < 2:
        return "does not have both a token and a tag"
    return encodings.UNDECODABLE if any(map(encodings.is_damaged, fields)) else None


def _fields(line: str) -> list[str]:
    """Only tabs and plain spaces separate: a no-break space can be a token."""
    line = line.strip(" \t\r\n")
    return [part.strip(" ") for part in re.split(r"\t+" if "\t" in line else " +", line)] if line else []


def _is_comment(fields: Sequence[str]) -> bool:
    if not fields or not fields[0].startswith("#") or _TAG.fullmatch(fields[-1]):
        return False
    return len(fields) != 2 or (fields[0] == "#" and not fields[1].isupper())


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
    head = file.head(8192)
    lines = re.split(r"\r\n?|\n", head)[: -1 if len(head) == 8192 else None]
    rows = [fields for fields in map(_fields, lines) if fields and not _is_comment(fields)]
    tagged = [fields for fields in rows if 2 <= len(fields) <= 12 and _TAG.fullmatch(fields[-1])]
    return len(tagged) > 0.8 * len(rows) and (len(tagged) > 1 or any(fields[-1] != "O" for fields in tagged))


def _row(sentence: Sentence) -> Row:
    places = sentence.places
    spans = [(places[start][0], places[end - 1][1], label) for start, end, label in read_leniently(sentence.tags)]
    return Row(f"Line {sentence.line}", {"text": " ".join(sentence.tokens), "spans": spans})


def _open(file: InputFile, settings: InputSettings) -> Table:
    def rows() -> Iterator[Row]:
        return (one if isinstance(one, Row) else _row(one) for one in _sentences(file))

    return Table(rows, "jsonl")


CONLL = Format("conll", _SUFFIXES, _open, _recognizes)
