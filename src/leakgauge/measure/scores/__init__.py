"""Scores outside a run: of one file against another, and in a training loop."""
