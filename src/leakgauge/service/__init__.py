"""The HTTP service behind `leakgauge api`."""
