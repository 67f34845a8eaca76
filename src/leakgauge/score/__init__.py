"""Scores against gold spans, and the pooled figures of a run."""
