"""Mask what the judge found, after coverage is measured."""
