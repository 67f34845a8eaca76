"""Anonymize free text, and measure what still leaks."""

from leakgauge.telemetry import switch_off_telemetry

switch_off_telemetry()
