"""Parquet."""

from leakgauge.formats.parquet.read import is_parquet, open_parquet
from leakgauge.formats.parquet.write import write_parquet
from leakgauge.formats.table import Format

PARQUET = Format("parquet", (".parquet", ".pq"), open_parquet, is_parquet, write_parquet)
