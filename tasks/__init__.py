"""Prefect tasks, named for their steps."""
