"""The filter: a pure function from a judge's candidates to the leaks among them."""

from leakgauge.steps.filter.coverage import measure_coverage

__all__ = ["measure_coverage"]
