"""From a run's counts to its figures, gates, history and reports."""
