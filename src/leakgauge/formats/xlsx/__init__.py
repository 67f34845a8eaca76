"""Excel workbooks."""

from leakgauge.formats.table import Format
from leakgauge.formats.xlsx.read import is_xlsx, open_xlsx
from leakgauge.formats.xlsx.write import write_xlsx

XLSX = Format("xlsx", (".xlsx", ".xlsm"), open_xlsx, is_xlsx, write_xlsx)
