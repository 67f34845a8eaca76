"""A training recipe, read from its file and the command's options."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from leakgauge.errors import SettingsError
from leakgauge.model.settings import Settings
from leakgauge.settings import read_settings, validate_settings


class Corpus(Settings):
    """A gold file, and how to read its labels."""

    path: Path
    """Relative to the recipe. Environment variables are expanded."""
    labels: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For a gold label, the labels that it may stand for, the usual one first. "O" allows no label at all."""
    unlabelled: tuple[str, ...] = ()
    """Kinds that occur in this corpus but that its gold leaves out. The model is not taught that they are nothing."""
    unlabelled_anywhere: tuple[str, ...] = ()
    """The same, for kinds that any word may be, such as `health` in clinical notes."""
    language: str | None = None
    """The language of the values that are swapped in. By default, that of each record."""
    weight: float = Field(1.0, gt=0, le=100)
    """How often an epoch reads each record."""


class TrainSettings(Settings):
    format_version: Literal[1] = 1
    corpora: tuple[Corpus, ...] = ()
    base: str = "default"
    """The BERT model to start from: "default" (the bundled detector), a folder or a Hugging Face id."""
    layers: int | None = Field(None, ge=1)
    """Keep only the base's first layers."""
    feed_forward: int | None = Field(None, ge=16)
    """Prune each feed-forward block to this width."""
    vocabulary: dict[str, PositiveInt] | None = None
    """For each Unicode script, how many pieces of a multilingual base's vocabulary to keep."""

    generated: int = Field(200, ge=0)
    """Generated texts in each epoch. They keep an adapted model from forgetting what the gold does not show."""
    languages: dict[str, PositiveFloat] | None = Field(None, min_length=1)
    """Each language's weight among the generated texts. By default English has half, and the others share the rest."""
    role: Literal["detector", "judge"] = "detector"
    """A judge also reads generated sentences that no detector is shown."""
    swap: float = Field(0.3, ge=0, le=1)
    """The share of gold names, places, dates and numbers that are replaced by invented ones, anew in each epoch."""
    recase: float = Field(0.2, ge=0, le=1)
    """The share of texts read in lower, upper or title case."""
    word_dropout: float = Field(0.03, ge=0, lt=1)
    """The share of words that are blanked, so that the model learns to read their context."""
    dropout: float = Field(0.05, ge=0, lt=1)
    held_out: float = Field(0.1, gt=0, lt=1)
    """The share of each corpus that is kept out of training, to choose the best epoch."""

    epochs: int = Field(3, ge=1)
    max_tokens: int | None = Field(None, ge=1)
    """End the run, and the learning rate's schedule, after about this many tokens, if the epochs hold more."""
    learning_rate: float = Field(1e-4, gt=0)
    batch_size: int = Field(2, ge=1)
    """Packed windows in one step."""
    seed: int = Field(0, ge=0, lt=2**32)
    save_minutes: float = Field(5, ge=0, allow_inf_nan=False)
    """How often the state is saved within an epoch. 0 saves after each step."""
    threads: int | None = Field(None, ge=1, le=1024)
    """The most CPU threads that compute at once."""

    window: int = Field(160, ge=32, le=512)
    """The most tokens that the model reads at once."""
    threshold: float = Field(0.3, gt=0, le=1)
    """The exported model masks a word where 1 - P(O) reaches this."""
    name_threshold: float | None = Field(None, gt=0, le=1)
    """It also masks a word whose probability of being a name reaches this."""
    edge_threshold: float | None = Field(None, gt=0, le=1)
    """Beside a masked word, this much is enough."""
    strict_only: tuple[str, ...] | None = None
    """Labels that the standard policy leaves unmasked. By default, the personal facts that the gold does not label."""
    export_tolerance: float = Field(0.005, ge=0, le=1)
    """How far the int8 export's F1 may lie from the trained model's. If not set, at least one span's worth."""

    @model_validator(mode="after")
    def _has_gold(self) -> Self:
        if not self.corpora:
            raise ValueError("training needs gold: name a file, or list `corpora` in the recipe")
        return self


def read_recipe(recipe: str | None, gold: Sequence[str] = (), **options: object) -> TrainSettings:
    """Gold files join the recipe's corpora, and an option that is not None overrides the recipe's value."""
    values = read_settings(recipe) if recipe else {}
    listed = values.get("corpora") or []
    if isinstance(listed, list):
        values["corpora"] = [*listed, *({"path": Path(path).absolute()} for path in gold)]
    settings = validate_settings(TrainSettings, values | {key: one for key, one in options.items() if one is not None})
    folder = Path(recipe).parent if recipe else Path()
    return settings.model_copy(
        update={"corpora": tuple(_with_resolved_path(corpus, folder) for corpus in settings.corpora)}
    )


def require_training_extra() -> None:
    if not all(map(find_spec, ("accelerate", "torch", "transformers"))):
        raise SettingsError("Training needs torch and transformers: install leakgauge[train].")


def _with_resolved_path(corpus: Corpus, folder: Path) -> Corpus:
    path = folder / Path(os.path.expandvars(corpus.path)).expanduser()
    if not path.exists():
        hint = " Is its environment variable set?" if "$" in str(path) else ""
        raise SettingsError(f"The corpus {corpus.path} does not exist.{hint}")
    return corpus.model_copy(update={"path": path})
