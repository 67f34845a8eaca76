"""The file formats, and how a file is matched to one."""

import logging
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load import conll
from leakgauge.load.files import InputFile
from leakgauge.load.formats import brat, delimited, json_values, parquet, text, xlsx
from leakgauge.load.paths import find_files
from leakgauge.load.table import Format, Table

# Where a file's name does not settle its format, the first of these to recognize it reads it.
FORMATS = [
    parquet.PARQUET,
    xlsx.XLSX,
    brat.BRAT,
    json_values.JSON_LINES,
    json_values.JSON,
    conll.CONLL,
    delimited.CSV,
    delimited.TSV,
    text.TEXT,
]
_BY_SUFFIX = {suffix: one for one in FORMATS for suffix in one.suffixes}
_NAMES = ", ".join(one.name for one in FORMATS)

logger = logging.getLogger(__name__)


def known_suffix(path: str) -> bool:
    return path.lower().removesuffix(".gz").endswith(tuple(_BY_SUFFIX))


def open_tables(path: str | Path, settings: InputSettings) -> list[tuple[InputFile, Table]]:
    files = find_files(path, settings.encoding)
    asked = _named(settings.format) if settings.format else None
    if files[0].root:
        files = _data_files(brat.without_annotations(files), asked, path)
    return [(file, (asked or _format_of(file, settings)).open(file, settings)) for file in files]


def _named(name: str) -> Format:
    spelled = name.strip().lower().lstrip(".")
    found = next((one for one in FORMATS if one.name == spelled), None) or _BY_SUFFIX.get(f".{spelled}")
    if not found:
        raise InputError(f"--format must be one of {_NAMES}.")
    return found


def _data_files(files: list[InputFile], asked: Format | None, path: str | Path) -> list[InputFile]:
    """The files of a folder that are of one format. One anonymized file cannot match several."""
    kinds = {file: brat.BRAT if brat.is_document(file) else _BY_SUFFIX.get(file.suffix) for file in files}
    present = {kind.name for kind in kinds.values() if kind}
    if "brat" in present and asked in (None, brat.BRAT, text.TEXT):
        kinds = {file: brat.BRAT if kind is text.TEXT else kind for file, kind in kinds.items()}
        present.discard("text")
        asked = asked and brat.BRAT
    if not asked and len(present) > 1:
        raise InputError(
            f"{path} holds files of several formats ({', '.join(sorted(present))}); "
            "choose one with --format or with a pattern such as '*.csv'."
        )
    chosen = [file for file, kind in kinds.items() if kind and asked in (None, kind)] or files
    if len(chosen) < len(files):
        logger.warning(
            "%d of the %d files are of another format and are not read.", len(files) - len(chosen), len(files)
        )
    return chosen


def _format_of(file: InputFile, settings: InputSettings) -> Format:
    by_name = _BY_SUFFIX.get(file.suffix)
    if by_name and file.suffix not in (".txt", ".tsv"):
        candidates = [parquet.PARQUET, xlsx.XLSX]  # binary signatures outrank a name
    else:
        candidates = FORMATS
    found = next((one for one in candidates if one.recognizes and one.recognizes(file, settings)), by_name)
    if not found:
        raise InputError(f"The format of {file.name} is not known; name it with --format ({_NAMES}).")
    return found
