"""Word files. The output is a new package, made of the parts, elements and attributes that are known."""
