"""CSV and TSV."""

from leakgauge.formats.delimited.read import is_delimited, open_delimited
from leakgauge.formats.delimited.write import write_delimited
from leakgauge.formats.table import Format

CSV = Format("csv", (".csv",), open_delimited, is_delimited, write_delimited)
TSV = Format("tsv", (".tsv", ".tab"), open_delimited, write=write_delimited)
