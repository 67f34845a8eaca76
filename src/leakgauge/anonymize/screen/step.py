"""The screen step. It changes no cell. Publishing replaces the ids that it objects to, and warns of the kept cells."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leakgauge.detect.cues import find_phrases
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from leakgauge.model.document import OWN_ID, Document
from leakgauge.model.labels import OTHER, canonical, is_direct, root
from leakgauge.model.outcomes import ID_CELL, Outcome, Screening
from leakgauge.model.spans import Span
from leakgauge.text.fields.words import holds_a_name
from leakgauge.text.patterns import CERTAIN
from leakgauge.text.view import NormalizedView

# Dates, places and amounts are what people keep a column for, but these two single someone out.
_ALSO_REPORTED = ("coordinates", "date_of_birth")
# Every id looks like a code, so these labels are not reported for ids.
_PLAIN_CODES = frozenset({"identifier", "case_number", "customer_id", "employee_id"})
_SHORT_NUMBER_OR_UUID = re.compile(r"[\d.,+-]{0,6}|[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_JOINER = re.compile(r"_|(?<=[^\W\d]{3})-(?=[^\W\d]{3})|(?<=[^\W\d]{2})/(?=[^\W\d]{3})")
_WORDS = re.compile(r"[^\W\d_]{2}\s|\s[^\W\d_]{2}|^[^\W\d_][^\d]{2,}$")


class _Cell(NamedTuple):
    column: str
    value: str

    @property
    def readable(self) -> str:
        """With the words of a file name or a slug set apart."""
        return self.value if "@" in self.value else _JOINER.sub(" ", self.value)

    @property
    def prefix(self) -> str:
        """The detector reads it first, as a column's name is often the only sign of what a number is."""
        return "" if self.column == ID_CELL else f"{self.column}: "


def screen(documents: Sequence[Document], settings: DetectorSettings) -> list[Screening]:
    """By the bundled detector with every label, whatever the run detects with."""
    rows = [list(_cells(document)) for document in documents]
    distinct = sorted({cell for row in rows for cell in row})
    labels: dict[_Cell, set[str]] = {cell: set() for cell in distinct}
    also_in_ids = _also_personal_in_ids(settings)
    # The model reads words. In a code it would only guess, and codes are too many to read quickly.
    by_model = [cell for cell in distinct if _WORDS.search(cell.readable)]
    by_rules = [cell for cell in distinct if cell.column == ID_CELL or not _WORDS.search(cell.readable)]
    for name, cells in (("default", by_model), ("rules", by_rules)):
        if cells:
            every_label: dict[str, object] = {"policy": "standard", "entity_labels": None, "thresholds": {}}
            chosen = settings.model_copy(update={"detector": name, **every_label})
            found = DetectionPipeline(chosen).detect([cell.prefix + cell.readable for cell in cells])
            for cell, spans in zip(cells, found, strict=True):
                if cell.column != ID_CELL:
                    personal = (span for span in spans if _is_personal(span, cell))
                elif name == "rules":
                    meant = (span for span in spans if not is_chance(span, cell.readable))
                    personal = (span for span in meant if span.label in also_in_ids or _is_personal(span, cell))
                else:
                    personal = (span for span in spans if is_trusted_from_model(span, cell.value))
                labels[cell].update(span.label for span in personal)
    _drop_chance_checksums(labels, also_in_ids)
    for cell in (cell for cell in distinct if cell.column == ID_CELL):
        labels[cell].update(announced_labels(cell.value))
    return [Screening(tuple((cell.column, label) for cell in row for label in sorted(labels[cell]))) for row in rows]


def _also_personal_in_ids(settings: DetectorSettings) -> set[str]:
    """What the user's own lists and patterns find, and under Safe Harbor a date."""
    named = (*settings.patterns, *(settings.deny if isinstance(settings.deny, dict) else [OTHER]))
    dates = ["date"] if settings.scope.policy.safe_harbor else []
    return {*(canonical(name, settings.label_aliases) for name in named), *dates}


def _cells(document: Document) -> Iterator[_Cell]:
    for column, value in ((ID_CELL, document.id), *document.extra.items()):
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if not (column == OWN_ID or value is None or isinstance(value, bool) or _SHORT_NUMBER_OR_UUID.fullmatch(text)):
            yield _Cell(column, text)


def _is_personal(span: Span, cell: _Cell) -> bool:
    if span.end <= len(cell.prefix) or (cell.value.isdecimal() and span.score < CERTAIN):
        return False
    text = cell.prefix + cell.readable
    is_inside_a_code = text[span.start - 1 : span.start].isalnum() or text[span.end : span.end + 1].isalnum()
    if is_inside_a_code and root(span.label) in ("identifier", "phone_number"):  # such as the digits of a hash
        return False
    if root(span.label) == "person" and span.score < CERTAIN:  # out of context, a product's name passes for a person's
        return False
    if span.label in _PLAIN_CODES:
        return cell.column != ID_CELL and span.label != "identifier"
    # A column of links is usual, and a name inside one is found by itself.
    return span.label in _ALSO_REPORTED or (is_direct(span.label) and span.label != "url")


def _drop_chance_checksums(labels: dict[_Cell, set[str]], sure: set[str]) -> None:
    """One serial number in ten passes for a card's, so a bare number counts only if most in its column do."""
    numbers = [cell for cell in labels if cell.value.isdecimal()]
    total = Counter(cell.column for cell in numbers)
    personal = Counter(cell.column for cell in numbers if labels[cell])
    for cell in numbers:
        if 2 * personal[cell.column] <= total[cell.column]:
            labels[cell] &= sure


_ANNOUNCED = frozenset(
    {"ssn", "national_id", "passport_number", "tax_id", "medical_record_number", "health_plan_number", "date_of_birth"}
)
_NUMBER = re.compile(r"[\W_]?(?:\d[ .-]?){4}")
_DIGEST = re.compile(r"(?<![^\W_])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])[\da-f]{8,})(?![^\W_])")
_CHANGE_OF_CASE = re.compile(r"[a-z\d][A-Z]")
_WHOLE_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_][^\W\dA-Z_]{2,}(?![^\W\d_])")


def is_chance(span: Span, text: str) -> bool:
    """Random characters look like a secret, and now and then spell a cue or pass a checksum."""
    if span.score == 1:  # the user's own patterns and lists
        return False
    if span.label == "api_key" or (root(span.label) == "credential" and span.score < CERTAIN):
        return span.score < CERTAIN
    digests = (found for found in _DIGEST.finditer(text) if found.start() < span.end and span.start < found.end())
    is_random = any(digests) or len(_CHANGE_OF_CASE.findall(text)) > 2
    return is_random and root(span.label) in ("identifier", "credential", "date") and span.label != "crypto_wallet"


def announced_labels(name: str) -> Iterator[str]:
    """Of an id that says what it is, as MRN-88213904 does."""
    view = NormalizedView(name)
    for _, end, phrases in find_phrases(view):
        labels = (one.cue.label for one in phrases if one.position == "anywhere" and _NUMBER.match(view.text, end))
        yield from _ANNOUNCED.intersection(labels)


def is_trusted_from_model(span: Span, name: str) -> bool:
    """A model takes any slug for a login and any code for a password, so a list of names has to agree."""
    if root(span.label) == "person" or span.label == "username":
        return holds_a_name([word.lower() for word in _WHOLE_WORD.findall(name)]) or (
            root(span.label) == "person" and span.score >= CERTAIN
        )
    return span.label in ("street_address", "email", "date_of_birth") and span.score >= CERTAIN


class PersonalCells:
    def __init__(self) -> None:
        self._cells: Counter[str] = Counter()
        self._labels: dict[str, set[str]] = defaultdict(set)
        self._last_row = 0

    def add(self, outcome: Outcome) -> None:
        """Takes the records in order. Those of one row share their cells."""
        if outcome.document.row == self._last_row:
            return
        self._last_row = outcome.document.row
        found = [(column, label) for column, label in outcome.personal_cells if column != ID_CELL]
        self._cells.update({column for column, _ in found})
        for column, label in found:
            self._labels[column].add(label)

    def warnings(self) -> list[str]:
        return [self._warning(column) for column in sorted(self._cells)]

    def _warning(self, column: str) -> str:
        count, labels = self._cells[column], ", ".join(sorted(self._labels[column]))
        cells = "1 cell" if count == 1 else f"{count:,} cells"
        return (
            f"Personal data ({labels}) is published in {cells} of the kept column {column!r}, and is not counted "
            "among the leaks. Anonymize it as a text column, or leave it out."
        )
