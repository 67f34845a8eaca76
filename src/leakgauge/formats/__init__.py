"""Reads the files that people have, and writes what leakgauge keeps.

Start here:
    source      a file, a folder or a pattern as a stream of records
    memory      the same for a DataFrame or a list of strings
    labelled    gold and predicted spans
    anonymized  writes the anonymized file; `read_back` reads it again for `restore`
    run_folder  a run's output folder
    remote/     copies from and to object storage
    database/   reads a table or a query, and writes a table
    series/     the state of an incremental series
    key         the user's key

They are built on these, each of which imports only those below it:
    records/    picks a table's columns, and turns its rows into records
    formats/    each file format's reader beside its writer
    documents/  takes a document apart into its text and a template, and puts it together again
    gold/       each tool's way of writing spans
    paths       finds the files of a folder or a pattern
    tables/     what all formats share: rows, column names, cell values and the reasons to skip
    storage/    the cache, digests and owner-only files
"""
