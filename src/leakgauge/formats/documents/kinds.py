"""Each kind of document, with its reader and its writer, and documents as tables of one row each."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import IO, Any

from leakgauge.errors import InputChangedError, InputError
from leakgauge.formats import encodings
from leakgauge.formats.documents import extra
from leakgauge.formats.documents.draft import DAMAGED, ParsedDocument
from leakgauge.formats.documents.readings import Readings
from leakgauge.formats.documents.template import SheetSource, Template
from leakgauge.formats.files import InputFile
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.skipped import Reading, Skip
from leakgauge.formats.table import DOCUMENTS, Row, RowError, Table
from leakgauge.formats.text import TEXT
from leakgauge.model import limits
from leakgauge.model.document import Edit
from leakgauge.storage.cache import Cache
from leakgauge.storage.files import FolderError


@dataclass(frozen=True)
class Kind:
    name: str
    suffixes: tuple[str, ...]
    output_suffix: str
    reader: str
    """As `module:function`, so that a library is loaded only once a file needs it.

    It takes the bytes, the --encoding and `restoring`, and returns a ParsedDocument.
    """
    writer: str | None = None
    """It takes the template's filled body. None where that is the file's text."""
    page_writer: str | None = None
    """Of a kind that has pages. It takes a stream and the edited pages, and the reader takes the bytes and `Pages`."""


MBOX = Kind("mbox", (".mbox",), ".mbox", "mail.read:read_mbox", "mail.write:write_mbox")
PDF = Kind("pdf", (".pdf",), ".pdf", "pdf.read:read", page_writer="pdf.write:write")
PICTURES = [
    Kind("png", (".png",), ".png", "picture.read:read", page_writer="picture.write:write_png"),
    Kind("jpeg", (".jpg", ".jpeg"), ".jpg", "picture.read:read", page_writer="picture.write:write_jpeg"),
    Kind("tiff", (".tif", ".tiff"), ".tif", "picture.read:read", page_writer="picture.write:write_tiff"),
]
KINDS = [
    Kind("docx", (".docx", ".docm", ".dotx"), ".docx", "word.read:read", "word.read:write"),
    Kind("eml", (".eml",), ".eml", "mail.read:read", "mail.write:write"),
    MBOX,
    Kind("html", (".html", ".htm"), ".html", "html.read:read"),
    Kind("vtt", (".vtt",), ".vtt", "subtitles:read_vtt", "subtitles:write"),
    Kind("srt", (".srt",), ".srt", "subtitles:read_srt", "subtitles:write"),
    PDF,
    *PICTURES,
]
BY_NAME = {kind.name: kind for kind in KINDS}
BY_SUFFIX = {suffix: kind for kind in KINDS for suffix in kind.suffixes}
NAMES = (DOCUMENTS, *BY_NAME)
SUFFIXES = tuple(BY_SUFFIX)


def read_documents(
    file: InputFile, kind: Kind, readings: Readings | None = None, *, restoring: bool = False
) -> Iterator[ParsedDocument | RowError]:
    """One, or for an mbox one for each message. An error stands in the place of one that cannot be read.

    With `restoring`, the file is a run's output on its way back to its owner, so no text in it is taken as hidden.
    """
    reader: Any = partial(_read_pages, kind, readings or Readings()) if kind.page_writer else _function(kind.reader)
    read = partial(reader, restoring=restoring)
    try:
        with file.open_bytes() as stream:
            if kind is MBOX:
                for message in read(stream, file.given_encoding):
                    if file.compressed:
                        limits.check_unpacked(file.name, file.path.stat().st_size, stream.tell())
                    yield _attempt(message)
                return
            content = stream.read(limits.DOCUMENT_BYTES + 1)
    except InputChangedError:
        if not file.root or kind is MBOX:  # its earlier messages cannot be taken back
            raise
        yield RowError("changed while it was being read")
    except InputError:
        yield RowError("cannot be opened, or is a gzip file that is damaged or unpacks too far")
    else:
        if len(content) > limits.DOCUMENT_BYTES:
            yield RowError(limits.DOCUMENT_TOO_LARGE)
        else:
            found = _attempt(partial(read, content, file.given_encoding))
            yield RowError("is empty") if not content and isinstance(found, RowError) else found


def render(template: Template, text: str, edits: Sequence[Edit]) -> bytes:
    writer, body = BY_NAME[template.kind].writer, template.fill(text, edits)
    content: bytes = _function(writer)(body) if writer else body.encode()
    return content


def write_pages(stream: IO[bytes], template: Template, text: str, edits: Sequence[Edit], sheet_of: SheetSource) -> None:
    from leakgauge.formats.documents.pages.sheet import edited_pages

    _function(str(BY_NAME[template.kind].page_writer))(stream, edited_pages(template, text, edits, sheet_of))


def _read_pages(kind: Kind, readings: Readings, content: bytes, _: str | None, *, restoring: bool) -> ParsedDocument:
    def read() -> ParsedDocument:
        from leakgauge.formats.documents.pages.reading import Pages

        _function(kind.reader)(content, pages := Pages(readings.keep_sheet, restoring=restoring))
        document = pages.finish(kind.name)
        if document.pages.count > 1 and kind.name in ("png", "jpeg"):
            raise RowError("is a TIFF picture of several pages, so its name must end in .tif")
        return document

    if kind in PICTURES and not extra.ocr_version():
        raise RowError(f"is a picture; {extra.INSTALL_OCR}")
    return readings.of(content, kind.name, read)


def _attempt(read: Callable[[], ParsedDocument]) -> ParsedDocument | RowError:
    try:
        document = read()
        render(document.template, document.text, ())  # by the time of publishing, it could no longer fail alone
    except RowError as error:
        return RowError(str(error))
    except FolderError:  # the cache cannot be written, which is not this file's fault
        raise
    except Exception:  # parsers raise errors of every type on a damaged file, and quote it in them
        return RowError(DAMAGED)
    return document


def _function(name: str) -> Any:
    module, function = name.split(":")
    return getattr(import_module(f"{__package__}.{module}"), function)


def kind_named(name: str) -> str | None:
    """One of NAMES, for a --format that stands for documents."""
    spelled = name.strip().lower().lstrip(".")
    return spelled if spelled == DOCUMENTS else kind.name if (kind := BY_SUFFIX.get(f".{spelled}")) else None


def pictures_passed_over(files: Sequence[InputFile]) -> set[InputFile]:
    """Without OCR, those that lie beside documents or texts. On their own they fail, and say what is missing."""
    pictures = {file for file in files if BY_SUFFIX.get(file.suffix) in PICTURES}
    others = (file.suffix in (*SUFFIXES, *TEXT.suffixes) for file in files if file not in pictures)
    return pictures if pictures and any(others) and not extra.ocr_version() else set()


def open_documents(
    files: Sequence[InputFile], name: str, settings: InputSettings, cache: Cache | None
) -> list[tuple[InputFile, Table]]:
    """`name` is one of NAMES. A format that no file's name has is taken to be that of them all.

    Unlike tables, documents may be of several formats in one folder.
    """
    readings = Readings(cache)
    if name in BY_NAME:
        named = [file for file in files if BY_SUFFIX.get(file.suffix) is BY_NAME[name]]
        return [(file, _open(file, BY_NAME[name], readings)) for file in named or files]
    tables = []
    for file in files:
        if file.suffix in BY_SUFFIX:
            tables.append((file, _open(file, BY_SUFFIX[file.suffix], readings)))
        elif file.suffix in TEXT.suffixes:
            tables.append((file, replace(TEXT.open(file, settings), output=DOCUMENTS)))
    if not tables:
        raise InputError(f"The input holds no documents ({', '.join(SUFFIXES)}).")
    return tables


def _open(file: InputFile, kind: Kind, readings: Readings) -> Table:
    known: list[Reading] | None = None
    taken: set[str] = set()

    def rows() -> Iterator[Row]:
        nonlocal known
        name, read = file.relative_path.as_posix(), list[Reading]()
        for number, found in enumerate(read_documents(file, kind, readings), 1):
            place, row_id = (f"Message {number}", f"{name}#{number}") if kind is MBOX else ("The document", name)
            if isinstance(found, RowError):
                read.append(Reading())
                yield Row(place, {"id": row_id}, str(found))
            else:
                read.append(Reading(found.skipped, found.pages))
                taken.update(found.encodings)
                cells = {"id": row_id, "text": found.text}
                yield Row(place, cells, marked=found.marked, template=found.template.pack())
        known = read

    def by_row() -> list[Reading]:
        if known is None:
            deque(rows(), maxlen=0)
        return known or []

    def count_skipped() -> Counter[Skip]:
        return sum((one.skipped for one in by_row()), Counter[Skip]()) if by_row() else Counter([Skip.EMPTY_FILE])

    def warnings() -> list[str]:
        by_row()  # reads the file, unless that has been done
        return [] if file.given_encoding else encodings.warnings(taken)

    return Table(
        rows,
        DOCUMENTS,
        ("id", "text"),
        is_document=True,
        count_skipped=count_skipped,
        readings=by_row,
        warnings=warnings,
    )
