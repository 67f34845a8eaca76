"""Each kind of document, with its reader and its writer. A library is loaded only once a file needs it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from leakgauge.errors import InputChangedError, InputError
from leakgauge.formats.documents.draft import DAMAGED, Document
from leakgauge.formats.documents.template import Template
from leakgauge.formats.files import InputFile
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from leakgauge.model.document import Edit


@dataclass(frozen=True)
class Kind:
    name: str
    suffixes: tuple[str, ...]
    output_suffix: str
    reader: str
    """As `module:function`. It takes the bytes, the --encoding and `restoring`, and returns a Document."""
    writer: str | None = None
    """It takes the template's filled body. None where that is the file's text."""


MBOX = Kind("mbox", (".mbox",), ".mbox", "mail.mbox:split", "mail.mbox:write")
KINDS = [
    Kind("docx", (".docx", ".docm", ".dotx"), ".docx", "word.read:read", "word.package:write"),
    Kind("eml", (".eml",), ".eml", "mail.read:read", "mail.write:write"),
    MBOX,
    Kind("html", (".html", ".htm"), ".html", "html.read:read"),
    Kind("vtt", (".vtt",), ".vtt", "subtitles:read_vtt", "subtitles:write"),
    Kind("srt", (".srt",), ".srt", "subtitles:read_srt", "subtitles:write"),
    Kind("pdf", (".pdf",), ".txt", "pdf.read:read"),
]
BY_NAME = {kind.name: kind for kind in KINDS}
BY_SUFFIX = {suffix: kind for kind in KINDS for suffix in kind.suffixes}


def read_documents(file: InputFile, kind: Kind, *, restoring: bool = False) -> Iterator[Document | RowError]:
    """One, or for an mbox one for each message. An error stands in the place of one that cannot be read.

    With `restoring`, the file is a run's output on its way back to its owner, so no text in it is taken as hidden.
    """
    read = partial(_function(kind.reader), restoring=restoring)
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


def _attempt(read: Callable[[], Document]) -> Document | RowError:
    try:
        document = read()
        render(document.template, document.text, ())  # by the time of publishing, it could no longer fail alone
    except RowError as error:
        return RowError(str(error))
    except Exception:  # parsers raise errors of every type on a damaged file, and quote it in them
        return RowError(DAMAGED)
    return document


def _function(name: str) -> Any:
    module, function = name.split(":")
    return getattr(import_module(f"{__package__}.{module}"), function)
