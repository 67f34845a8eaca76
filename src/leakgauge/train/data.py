"""Everything that a run reads: each epoch's rows and the held-out ones. The same settings give the same rows."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from leakgauge.config.training import TrainSettings
from leakgauge.runtime.classifier.checkpoint import InferenceSettings
from leakgauge.runtime.classifier.model import read_tokenizer
from leakgauge.runtime.classifier.words import Windower
from leakgauge.train.augment import recase, respace, swap_entities
from leakgauge.train.base_model import find_base
from leakgauge.train.generate import Generator
from leakgauge.train.generate.grammar import read_grammar
from leakgauge.train.gold import labels_in, read_splits
from leakgauge.train.pieces import Example, Piece
from leakgauge.train.rows import LabelledWindow, Row, label_windows, pack
from leakgauge.train.targets import NAME_PARTS, Targets

_MARGIN = 8
_WORD_PIECES = 5


class TrainingData:
    def __init__(self, settings: TrainSettings) -> None:
        self.settings = settings
        self.splits = read_splits(settings)
        self.base = find_base(settings)
        self.reading = InferenceSettings(
            threshold=settings.threshold,
            window=settings.window,
            margin=_MARGIN,
            word_pieces=_WORD_PIECES,
            word_shapes=True,
        )
        generated = read_grammar().labels if settings.generated else set()
        self.targets = Targets(labels_in(self.splits) | generated | self.base.labels)
        self.tokenizer = read_tokenizer(self.base.folder)
        self._mask_token = self.tokenizer.token_to_id("[MASK]") or 0
        self._windower = Windower(self.tokenizer, self.reading)

    def held_out(self) -> list[Row]:
        examples = (example for split in self.splits for example in split.held_out)
        return pack(label_windows(examples, self._windower, self.targets), self.settings.window)

    def epoch(self, number: int) -> list[Row]:
        random = Random(f"{self.settings.seed}/{number}")
        examples = (recase(respace(one, random), self.settings.recase, random) for one in self._examples(random))
        labelled_windows = [
            self._with_word_dropout(labelled, random)
            for labelled in label_windows(examples, self._windower, self.targets)
        ]
        random.shuffle(labelled_windows)
        rows = pack(labelled_windows, self.settings.window)
        random.shuffle(rows)
        return rows

    def _examples(self, random: Random) -> Iterator[Example]:
        generator = Generator(random)
        for split in self.splits:
            whole, rest = divmod(max(round(len(split.training) * split.corpus.weight), 1), len(split.training))
            for example in split.training * whole + random.sample(split.training, rest):
                yield swap_entities(example, self.settings.swap, generator, random)
        for _ in range(self.settings.generated):
            # The generator writes whole names, which must not contradict gold that tells their parts apart.
            yield [
                Piece(piece.text, ("person", *NAME_PARTS)) if piece.labels == ("person",) else piece
                for piece in generator.document()
            ]

    def _with_word_dropout(self, labelled: LabelledWindow, random: Random) -> LabelledWindow:
        tokens = list(labelled.window.tokens)
        for word, position in zip(labelled.window.words, labelled.window.positions, strict=True):
            if random.random() < self.settings.word_dropout:
                tokens[position : position + len(word.pieces)] = [self._mask_token] * len(word.pieces)
        return LabelledWindow(replace(labelled.window, tokens=tokens), labelled.targets)
