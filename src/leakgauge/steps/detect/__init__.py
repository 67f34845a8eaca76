"""Finds personal data: recognizers and a token classifier, joined under the user's settings."""

from leakgauge.steps.detect.detector import Detector, build_detector, rule_labels

__all__ = ["Detector", "build_detector", "rule_labels"]
