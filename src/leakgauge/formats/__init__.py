"""Reads the files that people have as records, and writes the anonymized ones in the same format.

A record comes in through these, in this order:
    source      opens a path as a stream of records; `memory` does so for a DataFrame or a list
    files       finds the files, and reads their bytes and, through `encodings`, their text
    registry    picks the format, whose reader yields a `table` of rows
    records/    picks the id, text, typed and kept columns, and turns each row into records

It goes out through `anonymized` and the format's writer. `read_back` reads that file again, for `restore` and a review.

Each format has its reader beside its writer: `delimited`, `xlsx`, `json`, `parquet`, `text`, `conll`, `brat` and
`documents/`. They share `header`, `names`, `values` and `skipped`.

Gold and predicted spans are read by `labelled` and `gold/`. Databases, object storage and incremental series have
`database/`, `remote/` and `series/`.
"""
