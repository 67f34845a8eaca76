"""Decide whether a run passes."""

from leakgauge.results.gates.check import check_gates
from leakgauge.results.gates.regression import check_baseline

__all__ = ["check_baseline", "check_gates"]
