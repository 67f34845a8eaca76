"""A person reads passages of a run: to measure what leaks, and to correct it."""
