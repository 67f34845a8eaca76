"""Decide whether a run passes."""
