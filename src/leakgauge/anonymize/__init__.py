"""Hides what was detected, and puts it back where a strategy allows that."""
