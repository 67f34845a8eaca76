"""Decide whether a run passes."""

from leakgauge.measure.gates.check import check_gates
from leakgauge.measure.gates.regression import check_baseline

__all__ = ["check_baseline", "check_gates"]
