"""Digests of all that decides a run's weights. A run resumes only a state with the same ones."""

from collections.abc import Sequence

from leakgauge.detect.classifier.sources import defining_files
from leakgauge.storage.hashing import digest, digest_files
from leakgauge.train.data import TrainingData
from leakgauge.train.rows import Row

_FREE_TO_CHANGE = {"threads", "save_minutes", "export_tolerance"}
_COMPARED_BY_CONTENT = {"base", "corpora"}
_TEXT = "the training text"


def fingerprint(data: TrainingData, first_epoch: Sequence[Row]) -> dict[str, str]:
    """Each key names its part in a message. Files count by their content, so they may move."""
    settings = data.settings.model_dump(mode="json", exclude=_FREE_TO_CHANGE | _COMPARED_BY_CONTENT)
    parts = {f"`{name}`": value for name, value in settings.items()} | {
        "`corpora`": [corpus.model_dump(mode="json", exclude={"path"}) for corpus in data.settings.corpora],
        "the gold": [(split.training, split.held_out) for split in data.splits],
        "the base": digest_files(defining_files(data.base.folder)),
        # Another version of the generator or of Faker writes other text from the same recipe.
        _TEXT: [data.targets.tags, [labelled.window.tokens for row in first_epoch for labelled in row]],
    }
    return {name: digest(value) for name, value in parts.items()}


def differences(saved: dict[str, str], current: dict[str, str]) -> list[str]:
    """The text follows from the other parts, so it is named only where they agree."""
    names = [name for name in saved | current if saved.get(name) != current.get(name)]
    return [name for name in names if name != _TEXT] or names
