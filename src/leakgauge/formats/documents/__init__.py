"""Documents: Word, mail, HTML, subtitles, PDFs and pictures. `kinds` lists the reader and the writer of each.

A reader takes a file apart into its readable text and a template: markup from a list of what is known to be harmless,
with a slot wherever text stood. The writer has only the template and the anonymized text, so whatever the reader
does not understand cannot reach the output.
"""
