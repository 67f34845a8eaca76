"""Normalizing, searching and reading text, and the words of each language."""
