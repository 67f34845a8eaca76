"""CoNLL: a token and its tag on each line, and an empty line between sentences."""

from leakgauge.formats.conll.read import SUFFIXES, Sentence, has_tagged_lines, is_conll, open_conll, read_sentences
from leakgauge.formats.table import Format

__all__ = ["CONLL", "Sentence", "is_conll", "read_sentences"]

CONLL = Format("conll", SUFFIXES, open_conll, has_tagged_lines)
