"""Records and results, shown in a terminal or a notebook."""
