"""Finds the token's and the tag's column. With the two mixed up, words would become labels."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from leakgauge.model.labels import resolve

TAG = re.compile(r"O|[BIESLU]-[^\W\d][\w.:/-]*")
MOST_COLUMNS = 12
_NUMBER = re.compile(r"\d+(?:[-.:_]\d+)*")
_CHUNK_TAG = re.compile(r"[BI]-(?:NP|VP|PP)")


@dataclass(frozen=True)
class TokenColumns:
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
        if TAG.fullmatch(fields[self.token]) and not fields[self.tag].isupper():
            return "has its token and its tag in another order than the other lines"
        return None if len(fields) == self.width else "has no tag where the other lines have theirs"


def find_columns(lines: Sequence[Sequence[str]], later_lines: Iterable[Sequence[str]] = ()) -> TokenColumns:
    """From the fields of the first lines, with none between sentences. The last column of tags holds the entities.

    The later lines are read only to confirm that the token does not come first: a file may open with figures.
    """
    width = max(Counter(len(fields) for fields in lines if len(fields) > 1).most_common(1), default=(2, 0))[0]
    rows = [fields for fields in lines if len(fields) == width]
    first = _count_leading(lines, width) and _count_leading(chain(lines, later_lines), width)
    candidates = [*range(-1, max(first - width, -MOST_COLUMNS), -1), first]
    tags = {column: sum(_is_tag(fields[column]) for fields in rows) for column in candidates}
    tag = next(column for column in candidates if tags[column] >= 0.8 * max(tags.values()))
    if 2 * tags[tag] <= len(rows) and tag < 0:
        tag = -1
    if tag == first:
        return TokenColumns(first + 1, first, width)
    # GermEval has the entities before a last column of nested ones.
    has_two_tags = first and width - first == 3 and tags[-2] == len(rows)
    is_nested = has_two_tags and not any(_CHUNK_TAG.match(one[-2]) for one in rows)
    return TokenColumns(first, -2 if is_nested else tag, width)


def _is_tag(field: str) -> bool:
    has_prefix = TAG.fullmatch(field) or re.match(r"[BIESLU]_[^\W\d]", field)
    return bool(has_prefix or (field.isupper() and resolve(field)))


def _count_leading(lines: Iterable[Sequence[str]], width: int) -> int:
    """The columns before the token: offsets, and the numbers or names of tokens, sentences and documents."""
    columns = range(min(width, MOST_COLUMNS) - 2)
    numbers, repeats = Counter[int](), Counter[int]()
    rows = pairs = 0
    for above, fields in pairwise(chain([()], (one for one in lines if len(one) in (0, width)))):
        if fields:
            rows += 1
            numbers.update(at for at in columns if _NUMBER.fullmatch(fields[at]))
        if fields and above:
            pairs += 1
            repeats.update(at for at in columns if fields[at] == above[at] and not TAG.fullmatch(fields[at]))
    count = 0
    for at in columns:
        if numbers[at] > 0.9 * rows or repeats[at] > 0.8 * pairs:
            count = at + 1
        elif pairs:  # in sentences of one token, only a later column of numbers shows that this one leads
            break
    return count
