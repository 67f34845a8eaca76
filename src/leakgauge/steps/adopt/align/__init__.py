"""Recover what another tool replaced, from its output alone."""

from leakgauge.steps.adopt.align.recover import recover_spans

__all__ = ["recover_spans"]
