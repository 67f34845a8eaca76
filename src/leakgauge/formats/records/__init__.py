"""Turns a table's rows into records.

`columns` gives each column its role, and `rows` makes the records. `typed` reads the typed cells, and `known` finds
their mentions. A nested row has `paths` for columns: see `nested_columns`, `nested` and `typed_paths`.
"""
