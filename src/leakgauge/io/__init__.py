"""Turns the files that people have into records."""

from leakgauge.io.labelled import read_gold, read_predictions
from leakgauge.io.layout import Layout
from leakgauge.io.memory import records_from
from leakgauge.io.source import Source, open_source

__all__ = ["Layout", "Source", "open_source", "read_gold", "read_predictions", "records_from"]
