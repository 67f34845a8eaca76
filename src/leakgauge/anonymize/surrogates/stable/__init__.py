"""Surrogates that depend on nothing but the key, the label and the value, so that rows and tables join on them."""
