"""Reduce each record to counts, against its gold spans where it has any."""
