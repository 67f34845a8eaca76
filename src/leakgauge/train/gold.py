"""Reads gold corpora as examples. A word may take any label that its corpus does not rule out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import regex

from leakgauge.errors import InputError
from leakgauge.formats.labelled import read_gold_to_learn
from leakgauge.model.document import Document, GoldSpan
from leakgauge.model.labels import TREE, canonical
from leakgauge.review.gold import is_reviewed, reviewed_gold
from leakgauge.train.examples import OUTSIDE, Example, Piece, text_of
from leakgauge.train.generate.grammar import read_grammar
from leakgauge.train.settings import Corpus, TrainSettings

_HANDLE = re.compile(r"(?<!\w)@\w+")
_CHUNK = re.compile(r"\S+")
_COULD_BE_A_VALUE = re.compile(r"[\d@$£€]|://|\w\.\w")
# The standard policy leaves these facts, but not a name or a sum that the gold counts as a part of them.
_NESTED = {
    "relationship": (regex.compile(r"(?<=\s)\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)*"), ("person",)),
    "finance": (
        regex.compile(r"(?:\b[A-Z]{2,3} )?\S*\d\S*(?: \d\S*)*(?: [A-Z]{3}\b)?"),
        ("amount", "account_number", "iban", "credit_card"),
    ),
}


@dataclass(frozen=True)
class Split:
    corpus: Corpus
    training: list[Example]
    held_out: list[Example]
    skipped: int


def read_splits(settings: TrainSettings) -> list[Split]:
    splits = [_split(corpus, settings) for corpus in settings.corpora]
    if not any(piece.is_entity for split in splits for example in split.held_out for piece in example):
        raise InputError("The held-out records have no gold span. Add labelled records, or raise `held_out`.")
    return splits


def labels_in(splits: Iterable[Split]) -> set[str]:
    examples = (example for split in splits for example in (*split.training, *split.held_out))
    return {piece.labels[0] for example in examples for piece in example if piece.is_entity}


def to_examples(documents: Sequence[Document], corpus: Corpus) -> list[Example]:
    """Records without gold are left out: nothing is known of them."""
    reader = _GoldReader(corpus, {span.label for document in documents for span in document.gold or ()})
    return [
        reader.read(document.text, document.gold)
        for document in documents
        if document.gold is not None and document.text
    ]


def _split(corpus: Corpus, settings: TrainSettings) -> Split:
    documents = (
        reviewed_gold(corpus.path) if is_reviewed(corpus.path) else read_gold_to_learn(corpus.path, corpus.labels)
    )
    examples = to_examples(documents, corpus)
    texts = sorted({text_of(example) for example in examples})  # a repeated text must not fall on both sides
    if len(texts) < 2:
        raise InputError(f"{corpus.path.name} has fewer than two labelled records, so none can be held out.")
    count = min(max(round(len(texts) * settings.held_out), 1), len(texts) - 1)
    held = set(Random(settings.seed).sample(texts, count))
    return Split(
        corpus,
        [example for example in examples if text_of(example) not in held],
        [example for example in examples if text_of(example) in held],
        len(documents) - len(examples),
    )


class _GoldReader:
    def __init__(self, corpus: Corpus, gold_labels: set[str]) -> None:
        named = {label: [_label(one) for one in corpus.labels.get(label) or (label,)] for label in gold_labels}
        labelled_separately = {labels[0] for labels in named.values()}
        self._labels = {label: _with_children(labels, labelled_separately) for label, labels in named.items()}
        self._unlabelled = _with_children([_label(label) for label in corpus.unlabelled], set())
        anywhere = _with_children([_label(label) for label in corpus.unlabelled_anywhere], set())
        self._plain = (OUTSIDE, *anywhere) if anywhere else ()
        self._unlabelled_words = read_grammar().words_of(self._unlabelled)

    def read(self, text: str, gold: Sequence[GoldSpan]) -> Example:
        """Of overlapping spans the first is kept, and of those that start together the longest."""
        spans = [(span.start, span.end, self._labels[span.label]) for span in gold]
        if "username" in self._unlabelled:
            spans = [*_handles(text, gold), *spans]
        pieces: Example = []
        done = 0
        for start, end, labels in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= done:
                pieces += self._unlabelled_pieces(text[done:start])
                pieces += _with_nested_values(Piece(text[start:end], labels))
            elif end > done:  # the rest of an overlapped span is still not plain text
                pieces.append(Piece(text[done:end], labels))
            done = max(done, end)
        return [piece for piece in (*pieces, *self._unlabelled_pieces(text[done:])) if piece.text]

    def _unlabelled_pieces(self, text: str) -> Iterator[Piece]:
        """Only words that look like an unlabelled kind may take such a label; the rest count as plain text."""
        done = 0
        for chunk in _CHUNK.finditer(text) if self._unlabelled else ():
            if _COULD_BE_A_VALUE.search(chunk[0]) or chunk[0].strip(".,;:!?()").lower() in self._unlabelled_words:
                yield Piece(text[done : chunk.start()], self._plain)
                yield Piece(chunk[0], (OUTSIDE, *self._unlabelled, *self._plain[1:]))
                done = chunk.end()
        yield Piece(text[done:], self._plain)


def _with_nested_values(piece: Piece) -> Iterator[Piece]:
    done = 0
    if piece.labels[0] in _NESTED:
        pattern, labels = _NESTED[piece.labels[0]]
        for value in pattern.finditer(piece.text):
            yield Piece(piece.text[done : value.start()], piece.labels)
            yield Piece(value[0], labels)
            done = value.end()
    yield Piece(piece.text[done:], piece.labels)


def _handles(text: str, gold: Sequence[GoldSpan]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Tokenized tweets part the @ from its handle, and label each as a name."""
    yield from ((*match.span(), ("username",)) for match in _HANDLE.finditer(text))
    ends = {span.start: span.end for span in gold}
    for span in gold:
        if text[span.start : span.end] == "@" and span.end + 1 in ends:
            yield span.start, ends[span.end + 1], ("username",)


def _label(name: str) -> str:
    return name if name == OUTSIDE else canonical(name)


def _with_children(labels: Sequence[str], labelled_separately: set[str]) -> tuple[str, ...]:
    """A coarse label allows its children, but for those that the corpus labels in their own right."""
    children = [child for label in labels for child in TREE.get(label, ()) if child not in labelled_separately]
    return tuple(dict.fromkeys([*labels, *children]))
