"""Finds personal data: recognizers and a token classifier, joined under the user's settings."""

from leakgauge.steps.detect.detector import DetectionPipeline, rule_labels

__all__ = ["DetectionPipeline", "rule_labels"]
