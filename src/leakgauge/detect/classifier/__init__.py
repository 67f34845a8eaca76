"""Token classifiers that run in int8 on the CPU, without torch."""

from leakgauge.detect.classifier.checkpoint import Checkpoint, describe_classifier
from leakgauge.detect.classifier.model import TokenClassifier, load_classifier

__all__ = ["Checkpoint", "TokenClassifier", "describe_classifier", "load_classifier"]
