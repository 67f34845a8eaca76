"""Turns the files that people have into records."""

from leakgauge.load.labelled import read_gold, read_predictions
from leakgauge.load.layout import Layout
from leakgauge.load.memory import records_from
from leakgauge.load.source import Source, open_source

__all__ = ["Layout", "Source", "open_source", "read_gold", "read_predictions", "records_from"]
