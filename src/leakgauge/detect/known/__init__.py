"""Known values: where a typed cell's value stands in a text, in the forms that people write it."""
