"""HTML, as a file or as a part of a mail."""
