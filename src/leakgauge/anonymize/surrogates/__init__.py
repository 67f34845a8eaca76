"""Realistic surrogates for values. The key and the value decide each, so no table of them is kept."""
