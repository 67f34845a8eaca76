"""One run over files: opening its input, and publishing its results."""
