"""A PDF comes back as text, with a form feed between pages. Nothing of the file itself is written.

PDFium opens the file, reads the pages and draws them. pypdf reads the rest from the copy that PDFium saves.

read        the pages in order, with their notes and form fields
objects     looks things up in pypdf's objects
size        what a page unpacks to
covers      annotations that hide what is beneath them
page        a page's text
canvas      a page's characters and drawings, and pictures of some of them
visibility  which characters a reader can see
"""
