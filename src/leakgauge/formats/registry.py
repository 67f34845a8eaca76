"""The file formats, and how a file is matched to one."""

import gzip
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

from leakgauge.errors import InputError
from leakgauge.formats import brat, conll, delimited, json, parquet, text, xlsx
from leakgauge.formats.documents import kinds as documents
from leakgauge.formats.documents.extra import INSTALL_OCR
from leakgauge.formats.files import InputFile, find_files
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import DOCUMENTS, FOLDER_OF_TEXTS, Format, Layout, Table
from leakgauge.storage.cache import Cache

# Where a file's name does not settle its format, the first of these to recognize it reads it.
FORMATS = [
    parquet.PARQUET,
    xlsx.XLSX,
    brat.BRAT,
    json.JSON_LINES,
    json.JSON,
    conll.CONLL,
    delimited.CSV,
    delimited.TSV,
    text.TEXT,
]
_BY_SUFFIX = {suffix: one for one in FORMATS for suffix in one.suffixes}
_TABLE_IN_TEXT = "Files that were read as one text, but hold a table: {:,}. To read its rows, give --format csv."
_UNREAD_PICTURES = f"The folder holds pictures, which were skipped; {INSTALL_OCR}."
_NAMES = ", ".join([*(one.name for one in FORMATS), *documents.NAMES])


def has_known_suffix(path: str) -> bool:
    return path.lower().removesuffix(".gz").endswith((*_BY_SUFFIX, *documents.SUFFIXES))


def open_tables(
    path: str | Path,
    settings: InputSettings,
    skipped: Counter[Skip] | None = None,
    *,
    with_documents: bool = False,
    keep_open: bool = False,
    cache: Cache | None = None,
) -> list[tuple[InputFile, Table]]:
    """The files and folders that are passed over are counted in `skipped`."""
    found = find_files(path, settings.encoding, skipped, keep_open=keep_open)
    takes_any_kind = documents.kind_named(settings.format or DOCUMENTS) == DOCUMENTS
    unread = documents.pictures_passed_over(found) if takes_any_kind else set()
    found = [file for file in found if file not in unread]
    kind = documents.kind_named(settings.format) if settings.format else _documents_among(found, settings)
    if kind and with_documents:
        tables = documents.open_documents(found, kind, settings, cache)
    elif kind and (settings.format or not any(file.suffix in _BY_SUFFIX for file in found)):
        raise InputError(
            f"{path} holds documents. They can be anonymized with any strategy but rewrite, "
            "and cannot be audited, scored or trained on."
        )
    else:
        tables = _open_in_one_format(found, settings, path)
    if skipped is not None:
        read = {one.path for file, table in tables for one in (file, *table.companions)}
        skipped[Skip.OTHER_FORMAT] += len(unread) + sum(file.path not in read for file in found)
    if unread and with_documents and tables[0][1].is_document:
        file, table = tables[0]
        tables[0] = file, replace(table, warnings=lambda: [*table.warnings(), _UNREAD_PICTURES])
    return tables


def _documents_among(files: list[InputFile], settings: InputSettings) -> str | None:
    """Text files are read along with documents. Tables and labelled texts outrank them, as a manual may lie beside."""
    if not any(file.suffix in documents.SUFFIXES for file in files):
        return None
    others = [file for file in files if file.suffix in _BY_SUFFIX or file.suffix == ".ann"]
    are_texts = all(file.suffix in text.TEXT.suffixes for file in others)
    return DOCUMENTS if are_texts and (not others or _format_of(others, settings) is text.TEXT) else None


def _open_in_one_format(
    files: list[InputFile], settings: InputSettings, path: str | Path
) -> list[tuple[InputFile, Table]]:
    asked = _format_named(settings.format) if settings.format else None
    if files[0].root:
        files = _files_of_one_format(brat.without_annotations(files), asked, path)
    chosen = asked or _format_of(files, settings)
    tables = [(file, chosen.open(file, settings)) for file in files]
    if chosen is text.TEXT and not asked and all(delimited.holds_a_table(file, settings) for file in files):
        tables = [(file, replace(table, warnings=[*table.warnings(), _TABLE_IN_TEXT].copy)) for file, table in tables]
    return tables


def write_table(path: Path, layout: Layout, rows: Iterable[list[object]]) -> None:
    """Each row holds the values of `layout.columns`."""
    if layout.format == FOLDER_OF_TEXTS:
        text.write_folder(path, layout, rows)
        return
    with path.open("wb") as stream:
        write_stream(stream, layout, rows, compress=path.suffix == ".gz")


def write_stream(stream: IO[bytes], layout: Layout, rows: Iterable[list[object]], *, compress: bool) -> None:
    write = {one.name: one.write for one in FORMATS if one.write}[layout.format]
    # No name and no time in the gzip header: the same run gives the same bytes.
    with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) if compress else nullcontext(stream) as target:
        write(cast("IO[bytes]", target), layout, rows)


def _format_named(name: str) -> Format:
    spelled = name.strip().lower().lstrip(".")
    found = next((one for one in FORMATS if one.name == spelled), None) or _BY_SUFFIX.get(f".{spelled}")
    if not found:
        raise InputError(f"--format must be one of {_NAMES}.")
    return found


def _files_of_one_format(files: list[InputFile], asked: Format | None, path: str | Path) -> list[InputFile]:
    """There is one anonymized file, so there can be only one input format."""
    kinds = {file: text.TEXT if file.suffix == ".ann" else _BY_SUFFIX.get(file.suffix) for file in files}
    present = {kind.name for kind in kinds.values() if kind}
    if not asked and len(present) > 1:
        raise InputError(
            f"{path} holds files of several formats ({', '.join(sorted(present))}); "
            "choose one with --format or with a pattern such as '*.csv'."
        )
    wanted = text.TEXT if asked is brat.BRAT else asked
    return [file for file, kind in kinds.items() if kind and wanted in (None, kind)] or files


def _format_of(files: list[InputFile], settings: InputSettings) -> Format:
    """One for all the files, so that a note that happens to look like a table is still read as a note."""
    if any(map(brat.is_document, files)):
        return brat.BRAT
    by_name = _BY_SUFFIX.get(files[0].suffix)
    name_is_ambiguous = by_name is None or files[0].suffix in (".txt", ".tsv")
    for one in FORMATS if name_is_ambiguous else (parquet.PARQUET, xlsx.XLSX):  # a binary signature outranks a name
        with suppress(InputError):  # whoever opens the file will say what is wrong with it
            if one.recognizes and all(one.recognizes(file, settings) for file in files):
                return one
    if not by_name:
        raise InputError(f"The format of {files[0].name} is not known; name it with --format ({_NAMES}).")
    return by_name
