"""Load a token classifier on its own, as the model card does."""

from leakgauge.runtime.classifier import describe_classifier, load_classifier

__all__ = ["describe_classifier", "load_classifier"]
