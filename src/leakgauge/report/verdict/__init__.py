"""What the terminal, the summary artifact and the report say first. It follows from the metrics alone."""

from leakgauge.report.verdict.assessment import Assessment, assess

__all__ = ["Assessment", "assess"]
