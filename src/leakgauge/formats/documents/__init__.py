"""Documents: Word, mail, HTML, subtitles and PDF.

A reader takes a file apart into its readable text and a template: markup from a list of what is known to be harmless,
with a slot wherever text stood. The writer has only the template and the anonymized text, so whatever the reader
does not understand cannot reach the output.

    kinds       the list of readers and writers
    folder      writes a run's documents
    draft       what a reader builds a document with
    template    slots, and how replacements are put into them
    wrapped     keeps the line breaks inside an encrypted value
    colours     whether text can be told from its ground
    escapes     how a slot's text is spelled in each kind of markup
"""
