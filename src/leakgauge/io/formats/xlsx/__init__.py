"""Excel workbooks."""

from leakgauge.io.formats.xlsx.read import is_xlsx, open_xlsx
from leakgauge.io.formats.xlsx.write import write_xlsx
from leakgauge.io.tables.table import Format

XLSX = Format("xlsx", (".xlsx", ".xlsm"), open_xlsx, is_xlsx, write_xlsx)
