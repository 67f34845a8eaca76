"""A PDF comes back as pictures of its pages, with a layer of their text. Nothing of the file itself is written.

PDFium opens the file, reads the pages and draws them. pypdf reads the rest from the copy that PDFium saves.
"""
