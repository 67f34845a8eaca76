"""brat's standoff format: x.txt holds the text and x.ann its spans."""

import re
from collections.abc import Iterator
from dataclasses import replace

from leakgauge.errors import InputError
from leakgauge.formats.files import InputFile
from leakgauge.formats.gold.mentions import offsets_fit, read_mention
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Format, Row, RowError, Table
from leakgauge.formats.text import whole_text

_ENTITY = re.compile(r"T\S*\s+(?P<label>\S+) (?P<offsets>\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(?P<value>.*))?")


def is_document(file: InputFile) -> bool:
    return file.suffix == ".ann" or (file.suffix == ".txt" and file.path.with_suffix(".ann").is_file())


def without_annotations(files: list[InputFile]) -> list[InputFile]:
    """Each document once, where both of its files were found."""
    paths = {file.path for file in files}
    return [file for file in files if file.suffix != ".ann" or file.path.with_suffix(".txt") not in paths]


def _spans(annotations: InputFile) -> Iterator[dict[str, object]]:
    """A discontinuous entity gives a span for each fragment. Relations, events and notes are passed over."""
    for number, line in enumerate(re.split(r"\r\n?|\n", whole_text(annotations)), 1):
        if not line.startswith("T"):
            continue
        if not (entity := _ENTITY.fullmatch(line)):
            raise RowError(f"has an .ann file whose line {number} is not a brat entity")
        fragments = entity["offsets"].split(";")
        quoted = 0
        for fragment in fragments:
            start, end = map(int, fragment.split())
            value = entity["value"] or ""
            yield {
                "start": start,
                "end": end,
                "label": entity["label"],
                "value": value[quoted : quoted + end - start] if len(fragments) > 1 else value,
            }
            quoted += end - start + 1


def _document(document: InputFile, annotations: InputFile) -> dict[str, object]:
    text = whole_text(document)
    if not annotations.path.is_file():
        return {"text": text}
    spans = list(_spans(annotations))
    # brat itself counts a byte-order mark as a character; tools that export to its format may not.
    if document.encoding == "utf-8-sig" and all(offsets_fit(read_mention(span), f"\ufeff{text}") for span in spans):
        text = f"\ufeff{text}"
    return {"text": text, "spans": spans}


def _open(file: InputFile, settings: InputSettings) -> Table:
    document = replace(file, path=file.path.with_suffix(".txt")) if file.suffix == ".ann" else file
    annotations = replace(file, path=file.path.with_suffix(".ann"))
    if not document.path.is_file():
        raise InputError(f"{file.name} is brat annotation without a .txt file of the same name.")

    def rows() -> Iterator[Row]:
        cells: dict[str, object] = {"id": file.relative_path.with_suffix("").as_posix()}
        try:
            row = Row("The text", cells | _document(document, annotations))
        except RowError as error:
            row = Row("The text", cells, str(error))
        yield row

    companions = tuple(one for one in (document, annotations) if one.path != file.path and one.path.is_file())
    return Table(
        rows,
        "jsonl",
        ("id", "text", "spans"),
        is_document=True,
        companions=companions,
        warnings=document.encoding_warnings,
    )


BRAT = Format("brat", (".ann",), _open)
