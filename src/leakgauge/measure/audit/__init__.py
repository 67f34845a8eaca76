"""Judge the output of another tool."""
