"""Decoding, normalizing and searching text, and the words of each language."""
