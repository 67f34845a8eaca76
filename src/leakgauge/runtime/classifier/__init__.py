"""Token classifiers that run in int8 on the CPU, without torch."""

from leakgauge.runtime.classifier.checkpoint import Checkpoint, describe_classifier
from leakgauge.runtime.classifier.model import TokenClassifier, load_classifier

__all__ = ["Checkpoint", "TokenClassifier", "describe_classifier", "load_classifier"]
