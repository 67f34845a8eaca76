"""A PDF comes back as text, with a form feed between pages. Nothing of the file itself is written.

PDFium opens the file, reads the pages and draws them. pypdf reads the rest from the copy that PDFium saves.
"""
