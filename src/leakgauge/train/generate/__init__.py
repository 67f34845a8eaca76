"""Seeded, labelled text in many genres. Everyone and everything in it is invented."""

from leakgauge.train.generate.generator import Generator

__all__ = ["Generator"]
