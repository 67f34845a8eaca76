"""A write-only workbook that leaves nothing on disk, even if the process is killed.

openpyxl keeps each sheet in a named temporary file until the workbook is saved. These sheets use files without a name.
"""

import shutil
import tempfile
import zipfile
from contextlib import ExitStack, suppress
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter


class StreamedWorkbook(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._workbook = Workbook(write_only=True)

    def create_sheet(self) -> Any:
        sheet: Any = self._workbook.create_sheet()
        sheet._writer = WorksheetWriter(sheet, self.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
        sheet._writer.write_top()
        self.callback(_close_sheet, sheet)
        return sheet

    def save(self, stream: IO[bytes]) -> None:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            _Saver(self._workbook, archive).write_data()


def _close_sheet(sheet: Any) -> None:
    """Before its file closes: after an error, openpyxl would write the closing tags when it is garbage-collected."""
    for writing in filter(None, (sheet._rows, sheet._writer)):
        with suppress(Exception):  # interrupted in mid-row, it complains of unbalanced tags
            writing.close()


class _Saver(ExcelWriter):
    _archive: zipfile.ZipFile

    def write_worksheet(self, ws: Any) -> None:
        ws.close()
        ws._drawing, ws._rels = SpreadsheetDrawing(), ws._writer._rels
        content = ws._writer.out
        is_large = content.tell() > zipfile.ZIP64_LIMIT // 2
        content.seek(0)
        with self._archive.open(ws.path.lstrip("/"), "w", force_zip64=is_large) as member:
            shutil.copyfileobj(content, member)
        self.manifest.append(ws)
