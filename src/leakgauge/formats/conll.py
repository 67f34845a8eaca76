"""CoNLL: a token and its tag on each line, and an empty line between sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats import encodings
from leakgauge.formats.files import InputFile, find_files
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import Format, Row, Table
from leakgauge.model import limits
from leakgauge.model.labels import resolve
from leakgauge.model.tagging import read_leniently

_SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bioes")
_SAMPLED_LINES = 500
_TAG = re.compile(r"O|[BIESLU]-[^\W\d][\w.:/-]*")
_MOST_COLUMNS = 12
_NUMBER = re.compile(r"\d+(?:[-.:_]\d+)*")
_CHUNK_TAG = re.compile(r"[BI]-(?:NP|VP|PP)")


@dataclass(frozen=True)
class _TokenColumns:
    """With the token's and the tag's column mixed up, words would become labels."""

    token: int = 0
    tag: int = -1
    """Counted from the end, unless the tag comes first."""
    width: int = 2
    """The usual number of fields in a line."""

    def problem(self, fields: Sequence[str]) -> str | None:
        if len(fields) < max(2, self.token + 1 + max(0, -self.tag)):
            return "does not have both a token and a tag"
        if _is_tag(fields[self.tag]):
            return None
        if _TAG.fullmatch(fields[self.token]) and not fields[self.tag].isupper():
            return "has its token and its tag in another order than the other lines"
        return None if len(fields) == self.width else "has no tag where the other lines have theirs"


def _find_columns(lines: Sequence[Sequence[str]], later_lines: Iterable[Sequence[str]] = ()) -> _TokenColumns:
    """From the fields of the first lines, with none between sentences. The last column of tags holds the entities.

    The later lines are read only to confirm that the token does not come first: a file may open with figures.
    """
    width = max(Counter(len(fields) for fields in lines if len(fields) > 1).most_common(1), default=(2, 0))[0]
    rows = [fields for fields in lines if len(fields) == width]
    first = _count_leading(lines, width) and _count_leading(chain(lines, later_lines), width)
    candidates = [*range(-1, max(first - width, -_MOST_COLUMNS), -1), first]
    tags = {column: sum(_is_tag(fields[column]) for fields in rows) for column in candidates}
    tag = next(column for column in candidates if tags[column] >= 0.8 * max(tags.values()))
    if 2 * tags[tag] <= len(rows) and tag < 0:
        tag = -1
    if tag == first:
        return _TokenColumns(first + 1, first, width)
    # GermEval has the entities before a last column of nested ones.
    has_two_tags = first and width - first == 3 and tags[-2] == len(rows)
    is_nested = has_two_tags and not any(_CHUNK_TAG.match(one[-2]) for one in rows)
    return _TokenColumns(first, -2 if is_nested else tag, width)


def _is_tag(field: str) -> bool:
    has_prefix = _TAG.fullmatch(field) or re.match(r"[BIESLU]_[^\W\d]", field)
    return bool(has_prefix or (field.isupper() and resolve(field)))


def _count_leading(lines: Iterable[Sequence[str]], width: int) -> int:
    """The columns before the token: offsets, and the numbers or names of tokens, sentences and documents."""
    columns = range(min(width, _MOST_COLUMNS) - 2)
    numbers, repeats = Counter[int](), Counter[int]()
    rows = pairs = 0
    for above, fields in pairwise(chain([()], (one for one in lines if len(one) in (0, width)))):
        if fields:
            rows += 1
            numbers.update(at for at in columns if _NUMBER.fullmatch(fields[at]))
        if fields and above:
            pairs += 1
            repeats.update(at for at in columns if fields[at] == above[at] and not _TAG.fullmatch(fields[at]))
    count = 0
    for at in columns:
        if numbers[at] > 0.9 * rows or repeats[at] > 0.8 * pairs:
            count = at + 1
        elif pairs:  # in sentences of one token, only a later column of numbers shows that this one leads
            break
    return count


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


def _columns_of(file: InputFile) -> _TokenColumns:
    lines = _token_lines(line or "" for _, line in file.lines())
    return _find_columns(list(islice(lines, _SAMPLED_LINES)), lines)


def _token_lines(lines: Iterable[str]) -> Iterator[list[str]]:
    """The start of each field, and no fields for the end of a sentence."""
    for fields in map(_fields, lines):
        if not _is_comment(fields):
            yield [] if _ends_a_sentence(fields) else [one[:100] for one in fields]


def _ends_a_sentence(fields: Sequence[str]) -> bool:
    return not fields or "-DOCSTART-" in fields[:_MOST_COLUMNS]


def _problem(fields: Sequence[str], size: int, columns: _TokenColumns) -> str | None:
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
    if not fields or not fields[0].startswith("#") or _TAG.fullmatch(fields[-1]):
        return False
    return len(fields) != 2 or (fields[0] == "#" and not fields[1].isupper())


def _recognizes(file: InputFile, settings: InputSettings) -> bool:
    head = file.head(8192)
    lines = re.split(r"\r\n?|\n", head)[: -1 if len(head) == 8192 else None]
    rows = [fields for fields in map(_fields, lines) if fields and not _is_comment(fields)]
    column = _find_columns(list(_token_lines(lines))).tag
    tags = [fields[column] for fields in rows if max(2, -column) <= len(fields) <= _MOST_COLUMNS]
    tags = [tag for tag in tags if _TAG.fullmatch(tag)]
    # Lines of prose may start with "O".
    return len(tags) > 0.8 * len(rows) and (any(tag != "O" for tag in tags) or (len(tags) > 1 and column == -1))


def _row(sentence: Sentence) -> Row:
    places = sentence.places
    spans = [(places[start][0], places[end - 1][1], label) for start, end, label in read_leniently(sentence.tags)]
    return Row(f"Line {sentence.line}", {"text": " ".join(sentence.tokens), "spans": spans})


def _open(file: InputFile, settings: InputSettings) -> Table:
    def rows() -> Iterator[Row]:
        return (one if isinstance(one, Row) else _row(one) for one in _sentences(file))

    def count_comments() -> Counter[Skip]:
        return Counter({Skip.COMMENT: sum(_is_comment(_fields(line or "")) for _, line in file.lines())})

    return Table(rows, "jsonl", count_skipped=count_comments, warnings=file.encoding_warnings)


CONLL = Format("conll", _SUFFIXES, _open, _recognizes)
