"""Recover what another tool replaced, from its output alone."""

from leakgauge.measure.audit.align.recover import recover_spans

__all__ = ["recover_spans"]
