"""Parquet."""

from leakgauge.io.formats.parquet.read import is_parquet, open_parquet
from leakgauge.io.formats.parquet.write import write_parquet
from leakgauge.io.tables.table import Format

PARQUET = Format("parquet", (".parquet", ".pq"), open_parquet, is_parquet, write_parquet)
