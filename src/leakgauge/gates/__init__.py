"""Decide whether a run passes."""

from leakgauge.gates.check import check_gates
from leakgauge.gates.regression import check_baseline

__all__ = ["check_baseline", "check_gates"]
