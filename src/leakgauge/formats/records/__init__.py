"""Picks a table's id, text and kept columns, and turns its rows into records."""
