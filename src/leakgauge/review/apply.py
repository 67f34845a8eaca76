"""Rewrite a run's anonymized file with the corrections of its review. `records.jsonl` stays as the run wrote it."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, Literal, NamedTuple

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.screen.revealing import IdEvidence, find_revealing_ids, hidden_values
from leakgauge.anonymize.screen.stand_ins import StandIns
from leakgauge.detect.known.fields import with_typed_cells
from leakgauge.detect.reviewed import Corrections
from leakgauge.errors import InputError
from leakgauge.formats.anonymized import published_id, with_id
from leakgauge.formats.documents.folder import TEMPLATES, stored_sheet, stored_templates, write_documents
from leakgauge.formats.read_back import read_anonymized, read_nested
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.formats.records.typed_paths import with_typed_places
from leakgauge.formats.registry import write_table
from leakgauge.formats.table import DOCUMENTS, Layout
from leakgauge.model.document import NO_TEXT_COLUMN, Anonymized, Document
from leakgauge.model.spans import SpanIndex
from leakgauge.report.lines import RecordLine, read_lines, record_of
from leakgauge.report.places import is_shared, masks_of
from leakgauge.report.private import write_review_page
from leakgauge.review.corrected import CORRECTED, Corrected
from leakgauge.review.decisions import Applied, Stored
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.index import REVIEW_FOLDER
from leakgauge.review.kept import KeptCells
from leakgauge.review.recount import Change, Changed, measure_changes
from leakgauge.settings import AnonymizerConfig, load_settings, validate_settings
from leakgauge.storage.files import private_folder, write_atomically
from leakgauge.storage.key import key_fingerprint, load_key
from leakgauge.text.wording import counted

_STRATEGIES = "strategies.json"
_REPLACING = {"strategy", "label_strategies", "label_aliases", "policy", "columns", "subject_column"}
_RECORDS_CHECKED = 20


class _Strategies(Stored):
    format_version: Literal[1, 2] = 2
    settings: dict[str, Any]
    key: str | None = None
    """Its fingerprint."""
    suffix: str
    """Of the anonymized file, as a glob pattern."""
    delimiter: str | None
    nested_id: str | None = None
    """Set for nested rows: the id column that they get, if any."""
    numbered_documents: bool | None = None
    """Set for documents: whether their files are named by row."""
    replaces_ids: bool = False
    """Where they give something away."""
    integer_ids: bool = False


class Changes(NamedTuple):
    file: Path
    corrected: int
    withheld: int
    kept_cells: int = 0

    def __str__(self) -> str:
        withheld = f", and {counted(self.withheld, 'leaking rewrite')} withheld" if self.withheld else ""
        cells = f" and {counted(self.kept_cells, 'kept cell')}" if self.kept_cells else ""
        return f"{self.file} is rewritten, with {counted(self.corrected, 'record')}{cells} corrected{withheld}."


def save_strategies(private: Path, settings: AnonymizerConfig, key: bytes | None, layout: Layout) -> None:
    stored = _Strategies(
        settings=settings.model_dump(mode="json", include=_REPLACING),
        key=key_fingerprint(key) if key else None,
        suffix=layout.suffix,
        delimiter=layout.delimiter,
        nested_id=layout.id_column if layout.nested else None,
        numbered_documents=layout.numbered if layout.format == DOCUMENTS else None,
        replaces_ids=(layout.publishes_ids or layout.nested) and not layout.ids_are_named,
        integer_ids=layout.integer_ids,
    )
    write_atomically(private_folder(private / REVIEW_FOLDER) / _STRATEGIES, stored.model_dump_json().encode())


def apply_corrections(run: ReviewedRun, config: Path | None = None) -> Changes:
    """It starts from the run's own output each time, so a decision that was undone since is taken back."""
    with run.locked():
        stored = _stored_strategies(run, config)
        target = _anonymized_file(run, stored.suffix)
        settings, corrections = validate_settings(AnonymizerConfig, stored.settings), Corrections(run.log.corrections())
        key = _key(settings, stored)
        corrector = _Corrector(Replacer(settings, key), corrections, run.corrected or Corrected())
        naming = StandIns.of_run(settings, key, run.metrics, integer_ids=stored.integer_ids)
        ids = _CorrectedIds.of(run.records, corrections, naming) if stored.replaces_ids else None
        with tempfile.TemporaryDirectory(dir=run.records.parent) as drafts:
            draft = Path(drafts, target.name)
            if stored.numbered_documents is None:
                write_table(draft, *_corrected_table(run, target, stored, corrector, ids))
            else:
                documents = _corrected_documents(run.records, corrector.output_of)
                sheet_of = partial(stored_sheet, run.records.parent)
                write_documents(draft, Path(drafts), documents, sheet_of, numbered=stored.numbered_documents)
            corrected = measure_changes(run, corrector.changed).model_copy(update={"kept_cells": corrector.kept_cells})
            shutil.copymode(target, draft)
            if target.is_dir():
                target.replace(Path(drafts, "replaced"))
            draft.replace(target)
        corrected.write(run.records.with_name(REVIEW_FOLDER) / CORRECTED)
        run.log.append(Applied(records=len(corrector.changed)))
        write_review_page(run.records, run.metrics, corrected.line_for)
    withheld = sum(change.text is None for change in corrector.changed.values())
    return Changes(target, len(corrector.changed) - withheld, withheld, corrected.kept_cell_count)


class _Corrector:
    def __init__(self, replacer: Replacer, corrections: Corrections, earlier: Corrected) -> None:
        self._replacer, self._corrections = replacer, corrections
        self._leaks_by_place = Corrections(one for one in corrections.all if one.context and not one.harmless)
        self._kept, self._earlier, self._checked = KeptCells(replacer, corrections), earlier, 0
        self.changed: Changed = {}
        self.kept_cells: dict[int, dict[str, object]] = {}

    def kept_of(self, row: int, cells: Mapping[str, object]) -> dict[str, object]:
        """A cell that was corrected before starts from the run's own again."""
        cells = {**cells, **self._earlier.kept_cells.get(row, {})}
        corrected = self._kept.correct_all(cells)
        if originals := {name: cell for name, cell in cells.items() if cell is not None and corrected[name] != cell}:
            self.kept_cells[row] = originals
        return corrected

    def output_of(self, line: RecordLine) -> Anonymized | None:
        """With the place of each replacement, which a document needs and the run's lines do not hold."""
        if (text := self.text_of(line)) is None:
            return None
        output = self._replacer.anonymize(record_of(line), self._corrections.correct(line["text"], masks_of(line)))
        if output.text != text:
            raise _not_reproduced(line)
        return output

    def text_of(self, line: RecordLine) -> str | None:
        text, output = line["text"], line["anonymized_text"]
        if output is None or not is_shared(line):
            return None
        if line["rewritten"]:  # no offset leads from the original into a rewrite
            leaks = self._leaks_by_place.places_in(text).leaks or self._corrections.places_in(output).leaks
            if leaks:
                self.changed[line["row"], line["column"]] = Change(None)
            return None if leaks else output
        record = with_typed_places(record_of(line))
        masks, places = masks_of(line), self._corrections.places_in(text)
        corrected = with_typed_cells(record, places.correct(masks))
        is_changed = not (all(map(SpanIndex(masks).holds, corrected)) and all(map(SpanIndex(corrected).holds, masks)))
        # A record without masks comes out the same under any strategy, so others have to show that it is the right one.
        if is_changed or (masks and self._checked < _RECORDS_CHECKED):
            self._checked += bool(masks)
            if self._replacer.anonymize(record, masks).text != output:
                raise _not_reproduced(line)
        if is_changed:
            output = self._replacer.anonymize(record, corrected).text
            self.changed[line["row"], line["column"]] = Change(output, corrected)
        return output


@dataclass(frozen=True, repr=False)
class _CorrectedIds:
    """A value that a reviewer hides in the text must not stay in an id."""

    naming: StandIns
    stand_ins: dict[str, str]

    @classmethod
    def of(cls, records: Path, corrections: Corrections, naming: StandIns) -> "_CorrectedIds":
        """The stand-ins that the run chose stay, since the text may not be the only reason for them."""
        of_run: dict[str, str] = {}

        def evidence() -> Iterator[IdEvidence]:
            for line in read_lines(records):
                if "anonymized_id" in line:
                    of_run[line["id"]] = line["anonymized_id"]
                masks = corrections.correct(line["text"], masks_of(line))
                yield IdEvidence(line["row"], line["id"], hidden_values(record_of(line), masks))

        return cls(naming, naming.choose(find_revealing_ids(evidence())) | of_run)

    def of_line(self, line: RecordLine) -> str | int | None:
        return published_id(Layout(integer_ids=self.naming.integer_ids), record_of(line), self.stand_ins)

    def may_be_of(self, published: object, line: RecordLine) -> bool:
        """Whether the run or an earlier correction may have written this in place of the line's id."""
        return bool(line["id"]) and self.naming.may_stand_for(str(published), line["id"])


def _not_reproduced(line: RecordLine) -> InputError:
    return InputError(
        f"The strategies do not reproduce row {line['row']} of the run's output, as with another tool's "
        "text, an LLM's surrogates or another key. If the run did not store its strategies, give its --config. "
        "Otherwise use `leakgauge run --corrections`."
    )


def _corrected_table(
    run: ReviewedRun, file: Path, stored: _Strategies, corrector: _Corrector, ids: _CorrectedIds | None
) -> tuple[Layout, Iterator[list[object]]]:
    stand_ins = ids.stand_ins if ids else {}
    if stored.nested_id is not None and (nested := read_nested(file)):
        layout, rows = nested
        has_integers = _survey_nested_rows(file, rows, read_lines(run.records), stored.nested_id)
        with_ids = Layout(id_column=stored.nested_id, integer_ids=stored.integer_ids or has_integers)
        return layout, _corrected_nested_rows(read_lines(run.records), with_ids, stand_ins, corrector)
    layout, rows = read_anonymized(file, stored.delimiter)
    layout = replace(layout, text_columns=_text_columns(run, layout), order=layout.columns[1:])
    layout = replace(layout, integer_ids=False) if stand_ins else layout
    return layout, _corrected_rows(run, file, layout, rows, corrector, ids)


def _corrected_rows(
    run: ReviewedRun,
    file: Path,
    layout: Layout,
    rows: Iterator[list[object]],
    corrector: _Corrector,
    ids: _CorrectedIds | None,
) -> Iterator[list[object]]:
    """The kept columns are the file's. The texts are made anew, and so are the ids that may be replaced."""
    by_row = (list(lines) for _, lines in groupby(read_lines(run.records), key=lambda line: line["row"]))
    for cells, lines in zip_longest(rows, by_row):
        if not (
            cells and lines and (_is_row_of(cells[0], lines[0], layout) or (ids and ids.may_be_of(cells[0], lines[0])))
        ):
            raise InputError(f"{file} no longer has the rows that the run wrote.")
        texts = {line["column"]: corrector.text_of(line) for line in lines if line["text"]}  # a null stays null
        replaced = {*layout.text_columns, *(cell["column"] for line in lines for cell in line.get("cells", ()))}
        values = dict(zip(layout.columns[1:], cells[1:], strict=True))
        kept = corrector.kept_of(lines[0]["row"], {name: one for name, one in values.items() if name not in replaced})
        yield [ids.of_line(lines[0]) if ids else cells[0], *map((values | kept | texts).get, layout.columns[1:])]


def _is_row_of(name: object, line: RecordLine, layout: Layout) -> bool:
    typed = [one["replacement"] or "" for one in line.get("cells", ()) if one["column"] == layout.id_column]
    names = [one.lstrip("'") for one in (line["id"], str(line["row"]), f"{line['row']:06}.txt", *typed)]
    return layout.format == "text" or not is_shared(line) or ("" if name is None else str(name)).lstrip("'") in names


def _text_columns(run: ReviewedRun, layout: Layout) -> tuple[str, ...]:
    named = {line["column"] for line in read_lines(run.records)}
    if named == {NO_TEXT_COLUMN}:
        raise InputError("The run has typed columns alone, so there is no text to correct.")
    if not named.issubset(layout.columns[1:]):
        raise InputError("The anonymized file no longer has the columns that the run wrote.")
    return tuple(name for name in layout.columns[1:] if name in named)


def _anonymized_file(run: ReviewedRun, suffix: str) -> Path:
    folder = run.records.parent if run.reveals_values else run.folder
    found = list(folder.glob(f"anonymized{suffix}"))
    if len(found) != 1:
        raise InputError(f"{folder} must hold the run's anonymized file, and no other of that name.")
    return found[0]


def _stored_strategies(run: ReviewedRun, config: Path | None) -> _Strategies:
    """Upgrades too: version 1 replaces no ids, and `config` stands in where the folder has no such file."""
    path, setup = run.records.with_name(REVIEW_FOLDER) / _STRATEGIES, run.metrics.setup
    if not path.exists():
        settings = load_settings(config, {"strategy": setup.strategy, "policy": setup.policy})
        replacing = settings.model_dump(mode="json", include=_REPLACING)
        return _Strategies(settings=replacing, suffix="*", delimiter=settings.delimiter)
    try:
        return _Strategies.model_validate_json(path.read_bytes())
    except ValueError:
        raise InputError(f"{path} is damaged, or from another version of leakgauge.") from None


def _key(settings: AnonymizerConfig, stored: _Strategies) -> bytes | None:
    key = load_key(create=False) if settings.needs_key else None
    if key and stored.key not in (None, key_fingerprint(key)):
        raise InputError("The run used another key. Set LEAKGAUGE_KEY to that one.")
    return key


def _corrected_documents(
    records: Path, output_of: Callable[[RecordLine], Anonymized | None]
) -> Iterator[tuple[Document, Anonymized | None]]:
    """From the templates that the run kept, so the input is not needed."""
    for line, template in zip_longest(read_lines(records), stored_templates(records.parent), fillvalue=False):
        if isinstance(line, bool) or isinstance(template, bool):
            raise InputError(f"{records.parent / TEMPLATES} no longer has the documents that the run wrote.")
        yield replace(record_of(line), template=template), output_of(line)


def _corrected_nested_rows(
    lines: Iterable[RecordLine],
    layout: Layout,
    stand_ins: Mapping[str, str],
    corrector: _Corrector,
) -> Iterator[list[object]]:
    for line in lines:
        if (text := corrector.text_of(line)) is not None:
            kept = corrector.kept_of(line["row"], line.get("kept", {}))
            row = anonymized_row(line["text"], text, kept, stand_ins.get(line["id"]))
            yield [with_id(layout, published_id(layout, record_of(line), stand_ins), row)]


def _survey_nested_rows(file: Path, rows: Iterable[list[object]], lines: Iterable[RecordLine], id_column: str) -> bool:
    """Whether the file's ids are integers. It raises if someone has deleted rows, which must not come back."""
    kinds = Counter(type(row.get(id_column) if isinstance(row, dict) else None) for (row,) in rows)
    # An earlier correction may have withheld a rewrite.
    if kinds.total() < sum(is_shared(line) and not line["rewritten"] for line in lines):
        raise InputError(f"{file} no longer has the rows that the run wrote.")
    return int in kinds
