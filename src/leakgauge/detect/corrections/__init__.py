"""Corrections to a model's spans, which the detector and the embedded judge share."""
