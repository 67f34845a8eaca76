"""A run's figures and their intervals, from its counts."""
