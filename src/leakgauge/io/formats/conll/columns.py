"""Finds the token's and the tag's column. With the two mixed up, words would become labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from leakgauge.core.labels import resolve

TAG = re.compile(r"O|[BIESLU]-[^\W\d][\w.:/-]*")
MOST_COLUMNS = 12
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


def find_columns(lines: Sequence[Sequence[str]]) -> TokenColumns:
    """From the fields of the first lines. Of several columns of tags, the last holds the entities."""
    width = max(Counter(len(fields) for fields in lines if len(fields) > 1).most_common(1), default=(2, 0))[0]
    rows = [fields for fields in lines if len(fields) == width]
    first = int(width > 2 and _count_up([fields[0] for fields in rows]))
    candidates = [*range(-1, max(first - width, -MOST_COLUMNS), -1), first]
    tags = {column: sum(_is_tag(fields[column]) for fields in rows) for column in candidates}
    tag = next(column for column in candidates if tags[column] >= 0.8 * max(tags.values()))
    if 2 * tags[tag] <= len(rows) and tag < 0:
        tag = -1
    if tag == first:
        return TokenColumns(first + 1, first, width)
    # GermEval has the entities before a last column of nested ones.
    is_nested = first and width == 4 and tags[-2] == len(rows) and not any(_CHUNK_TAG.match(one[2]) for one in rows)
    return TokenColumns(first, -2 if is_nested else tag, width)


def _is_tag(field: str) -> bool:
    has_prefix = TAG.fullmatch(field) or re.match(r"[BIESLU]_[^\W\d]", field)
    return bool(has_prefix or (field.isupper() and resolve(field)))


def _count_up(fields: Sequence[str]) -> bool:
    """Whether these number the tokens, through the file or anew in each sentence."""
    numbers = [int(field) for field in fields if field.isdecimal() and len(field) < 10]
    in_order = sum(later in (0, 1, earlier + 1) for earlier, later in pairwise(numbers))
    return len(fields) > 1 and in_order >= 0.8 * (len(fields) - 1)
