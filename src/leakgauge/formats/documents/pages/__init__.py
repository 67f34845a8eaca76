"""What PDFs and pictures share: a page is a picture, with the place of each word on it.

A reader hands `reading.Pages` one `Page` at a time, whose picture holds only the words that were read and plain lines
and backgrounds. `layout` puts the words in order, and the page is stored as a `Sheet`. `paint` later covers the words
that an edit touches, and a writer makes a new file of the painted pictures.
"""
