"""Reads CoNLL files as sentences, and as records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats import encodings
from leakgauge.formats.conll.columns import MOST_COLUMNS, TAG, TokenColumns, find_columns
from leakgauge.formats.files import InputFile, find_files
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Row, Table
from leakgauge.model import limits
from leakgauge.model.tagging import read_leniently

SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bioes")
_SAMPLED_LINES = 500


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[str, ...] = field(repr=False)
    tags: tuple[str, ...] = field(repr=False)
    """As the file has them, so a label may be a value."""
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
        return all(file.suffix in SUFFIXES or has_tagged_lines(file, InputSettings()) for file in files)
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
    columns = _columns_of(file)
    tokens: list[str] = []
    tags: list[str] = []
    first = size = 0
    broken = None
    for number, line in chain(file.lines(), [(0, "")]):
        fields = _fields(line or "")
        if line is not None and _ends_a_sentence(fields):
            if broken or tokens:
                yield broken or Sentence(tuple(tokens), tuple(tags), first)
            tokens, tags, size, broken = [], [], 0, None
        elif not broken and not _is_comment(fields):
            size += len("".join(fields[columns.token :][:1])) + 1 if line else limits.ROW_CHARACTERS
            if problem := _problem(fields, size, columns):
                broken = Row(f"Line {number}", problem=problem)
                continue
            first = first if tokens else number
            tokens.append(fields[columns.token])
            tags.append(fields[columns.tag])


def _columns_of(file: InputFile) -> TokenColumns:
    lines = _token_lines(line or "" for _, line in file.lines())
    return find_columns(list(islice(lines, _SAMPLED_LINES)), lines)


def _token_lines(lines: Iterable[str]) -> Iterator[list[str]]:
    """The start of each field, and no fields for the end of a sentence."""
    for fields in map(_fields, lines):
        if not _is_comment(fields):
            yield [] if _ends_a_sentence(fields) else [one[:100] for one in fields]


def _ends_a_sentence(fields: Sequence[str]) -> bool:
    return not fields or "-DOCSTART-" in fields[:MOST_COLUMNS]


def _problem(fields: Sequence[str], size: int, columns: TokenColumns) -> str | None:
    if size > limits.TEXT_CHARACTERS:
        return f"is in a sentence that {limits.too_long(limits.TEXT_CHARACTERS)}"
    if problem := columns.problem(fields):
        return problem
    return encodings.UNDECODABLE if any(map(encodings.is_damaged, fields)) else None


def _fields(line: str) -> list[str]:
    """Only tabs and plain spaces separate: a no-break space can be a token."""
    line = line.strip(" \t\r\n")
    return [part.strip(" ") for part in re.split(r"\t+" if "\t" in line else " +", line)] if line else []


def _is_comment(fields: Sequence[str]) -> bool:
    if not fields or not fields[0].startswith("#") or TAG.fullmatch(fields[-1]):
        return False
    return len(fields) != 2 or (fields[0] == "#" and not fields[1].isupper())


def has_tagged_lines(file: InputFile, settings: InputSettings) -> bool:
    head = file.head(8192)
    lines = re.split(r"\r\n?|\n", head)[: -1 if len(head) == 8192 else None]
    rows = [fields for fields in map(_fields, lines) if fields and not _is_comment(fields)]
    column = find_columns(list(_token_lines(lines))).tag
    tags = [fields[column] for fields in rows if max(2, -column) <= len(fields) <= MOST_COLUMNS]
    tags = [tag for tag in tags if TAG.fullmatch(tag)]
    # Lines of prose may start with "O".
    return len(tags) > 0.8 * len(rows) and (any(tag != "O" for tag in tags) or (len(tags) > 1 and column == -1))


def _row(sentence: Sentence) -> Row:
    places = sentence.places
    spans = [(places[start][0], places[end - 1][1], label) for start, end, label in read_leniently(sentence.tags)]
    return Row(f"Line {sentence.line}", {"text": " ".join(sentence.tokens), "spans": spans})


def open_conll(file: InputFile, settings: InputSettings) -> Table:
    def rows() -> Iterator[Row]:
        return (one if isinstance(one, Row) else _row(one) for one in _sentences(file))

    def count_comments() -> Counter[Skip]:
        return Counter({Skip.COMMENT: sum(_is_comment(_fields(line or "")) for _, line in file.lines())})

    return Table(rows, "jsonl", count_skipped=count_comments)
