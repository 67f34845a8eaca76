"""Prefect tasks: one a file, named for its step."""
