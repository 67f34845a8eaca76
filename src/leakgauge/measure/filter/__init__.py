"""The filter: a pure function from a judge's candidates to the leaks among them."""
