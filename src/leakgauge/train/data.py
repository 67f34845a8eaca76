"""All that a run reads: its base, each epoch's rows and the held-out ones. The same settings give the same rows."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from leakgauge.detect.classifier.checkpoint import (
    READING_KEY,
    InferenceSettings,
    describe_classifier,
    unavailable_on_error,
)
from leakgauge.detect.classifier.convert import is_convertible
from leakgauge.detect.classifier.model import read_tokenizer
from leakgauge.detect.classifier.sources import CONFIG, defining_files, locate
from leakgauge.detect.classifier.words import Windower
from leakgauge.errors import SettingsError
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.storage.hashing import digest, digest_files
from leakgauge.text.languages.identify import identify_language
from leakgauge.train.augment import recase, respace, swap_entities, upper_case_names
from leakgauge.train.examples import (
    NAME_PARTS,
    Example,
    LabelledWindow,
    PackedRow,
    Piece,
    Targets,
    label_windows,
    pack,
    text_of,
)
from leakgauge.train.generate import Generator
from leakgauge.train.generate.grammar import LANGUAGES, OWN_RULES, SHARED_LANGUAGE, read_grammar
from leakgauge.train.gold import labels_in, read_splits
from leakgauge.train.settings import TrainSettings
from leakgauge.train.state import TRAINING_TEXT
from leakgauge.train.vocabulary import prune_vocabulary

_MARGIN = 8
_WORD_PIECES = 5
_JUDGES_OWN_TEXT = 0.3
_FREE_TO_CHANGE = {"threads", "save_minutes", "export_tolerance"}
_COMPARED_BY_CONTENT = {"base", "corpora"}


@dataclass(frozen=True)
class PretrainedModel:
    folder: Path
    config: Mapping[str, Any]
    tags: tuple[str, ...] = ()
    """Only one of our own exports has tags and labels that carry over."""
    labels: frozenset[str] = frozenset()


class TrainingData:
    def __init__(self, settings: TrainSettings) -> None:
        self.settings = settings
        self._languages = _language_weights(settings)
        self.splits = read_splits(settings)
        self.base = _find_base(settings)
        gold_labels = labels_in(self.splits)
        facts = tuple(fact for fact in PERSONAL_FACTS if fact not in gold_labels)
        self.reading = InferenceSettings(
            threshold=settings.threshold,
            name_threshold=settings.name_threshold,
            edge_threshold=settings.edge_threshold,
            window=settings.window,
            margin=_MARGIN,
            word_pieces=_WORD_PIECES,
            word_shapes=True,
            strict_only=facts if settings.strict_only is None else settings.strict_only,
        )
        generated = {label for code in self._languages if settings.generated for label in read_grammar(code).labels}
        self.targets = Targets(gold_labels | generated | self.base.labels)
        tokenizer = read_tokenizer(self.base.folder)
        self.vocabulary = prune_vocabulary(tokenizer, settings.vocabulary) if settings.vocabulary else None
        self.tokenizer = self.vocabulary.tokenizer() if self.vocabulary else tokenizer
        self._mask_token = self.tokenizer.token_to_id("[MASK]") or 0
        self._windower = Windower(self.tokenizer, self.reading)

    def held_out(self) -> list[PackedRow]:
        examples = (example for split in self.splits for example in split.held_out)
        return pack(label_windows(examples, self._windower, self.targets), self.settings.window)

    def epoch(self, number: int) -> list[PackedRow]:
        random = Random(f"{self.settings.seed}/{number}")
        respaced = (respace(upper_case_names(one, random), random) for one in self._examples(random))
        examples = (recase(one, self.settings.recase, random) for one in respaced)
        labelled_windows = [
            self._with_word_dropout(labelled, random)
            for labelled in label_windows(examples, self._windower, self.targets)
        ]
        random.shuffle(labelled_windows)
        rows = pack(labelled_windows, self.settings.window)
        random.shuffle(rows)
        return rows

    def _examples(self, random: Random) -> Iterator[Example]:
        generators = {code: Generator(random, code) for code in LANGUAGES}
        for split in self.splits:
            whole, rest = divmod(max(round(len(split.training) * split.corpus.weight), 1), len(split.training))
            for example in split.training * whole + random.sample(split.training, rest):
                language = split.corpus.language or identify_language(text_of(example))
                generator = generators[language if language in generators else SHARED_LANGUAGE]
                yield swap_entities(example, self.settings.swap, generator, random)
        for code in random.choices(list(self._languages), list(self._languages.values()), k=self.settings.generated):
            for_judge = self.settings.role == "judge" and random.random() < _JUDGES_OWN_TEXT
            # The generator writes whole names, which must not contradict gold that tells their parts apart.
            yield [
                Piece(piece.text, ("person", *NAME_PARTS)) if piece.labels == ("person",) else piece
                for piece in generators[code].document("judge_document" if for_judge else "document")
            ]

    def _with_word_dropout(self, labelled: LabelledWindow, random: Random) -> LabelledWindow:
        tokens = list(labelled.window.tokens)
        for word, position in zip(labelled.window.words, labelled.window.positions, strict=True):
            if random.random() < self.settings.word_dropout:
                tokens[position : position + len(word.pieces)] = [self._mask_token] * len(word.pieces)
        return LabelledWindow(replace(labelled.window, tokens=tokens), labelled.targets)


def _language_weights(settings: TrainSettings) -> dict[str, float]:
    named = {*(settings.languages or ()), *(corpus.language for corpus in settings.corpora if corpus.language)}
    if unknown := sorted(named - set(LANGUAGES)):
        raise SettingsError(f"No text is generated in {', '.join(unknown)}. The languages are {', '.join(LANGUAGES)}.")
    return settings.languages or dict.fromkeys(LANGUAGES, 1.0) | {SHARED_LANGUAGE: float(len(OWN_RULES))}


def _find_base(settings: TrainSettings) -> PretrainedModel:
    with unavailable_on_error(settings.base):
        folder = locate(settings.base)
        config = json.loads((folder / CONFIG).read_bytes())
    if config.get("model_type") != "bert" or not is_convertible(config):
        raise SettingsError(f"The base {settings.base!r} is not a BERT model, as MiniLM and bert-base are.")
    limits = {"layers": "num_hidden_layers", "feed_forward": "intermediate_size", "window": "max_position_embeddings"}
    for setting, key in limits.items():
        if (getattr(settings, setting) or 0) > config[key]:
            raise SettingsError(f"`{setting}` can be at most {config[key]} with the base {settings.base!r}.")
    if READING_KEY not in config:
        return PretrainedModel(folder, config)
    checkpoint = describe_classifier(settings.base)
    return PretrainedModel(folder, config, checkpoint.tags.names, checkpoint.labels)


def fingerprint(data: TrainingData, first_epoch: Sequence[PackedRow]) -> dict[str, str]:
    """Digests of all that decides a run's weights. A run resumes only a state with the same ones.

    Each key names its part in a message. Files count by their content, so they may move.
    """
    settings = data.settings.model_dump(mode="json", exclude=_FREE_TO_CHANGE | _COMPARED_BY_CONTENT)
    parts = {f"`{name}`": value for name, value in settings.items()} | {
        "`corpora`": [corpus.model_dump(mode="json", exclude={"path"}) for corpus in data.settings.corpora],
        "the gold": [(split.training, split.held_out) for split in data.splits],
        "the base": digest_files(defining_files(data.base.folder)),
        # Another version of the generator or of Faker writes other text from the same recipe.
        TRAINING_TEXT: [data.targets.tags, [labelled.window.tokens for row in first_epoch for labelled in row]],
    }
    return {name: digest(value) for name, value in parts.items()}
