"""One strategy a file, listed in `registry`.

The settings import these classes, and so does `--help`: a strategy imports a slow library inside `replace`.
"""
