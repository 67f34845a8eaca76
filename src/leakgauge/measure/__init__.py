"""Measures what still leaks: the judge, the filter, the figures, and the gates on them."""
