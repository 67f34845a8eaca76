"""What training reports. It holds figures and label names, and nothing from the records."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from leakgauge.errors import GateError

REPORT = "training.json"

_TIPPED_SPANS = 1.5
_MEASURES = ("precision", "recall", "f1", "support")


@dataclass(frozen=True)
class Epoch:
    number: int
    metrics: Mapping[str, int | float]
    """From `make_compute_metrics`, on the held-out records."""

    @property
    def f1(self) -> float:
        return self.metrics["f1"]

    def rows(self) -> list[dict[str, object]]:
        """The per-label report, ending in the micro average."""
        prefixes = {key.removesuffix("support") for key in self.metrics if key.endswith("_support")}
        return [
            {"label": prefix.removesuffix("_") or "micro avg"}
            | {measure: _rounded(self.metrics.get(prefix + measure)) for measure in _MEASURES}
            for prefix in (*sorted(prefixes), "")
        ]


def best_of(epochs: Sequence[Epoch]) -> Epoch:
    """Of equals the latest, which has trained longest."""
    return max(reversed(epochs), key=lambda epoch: epoch.f1)


@dataclass(frozen=True)
class Fitted:
    epochs: tuple[Epoch, ...]
    tokens: int
    """Without padding. Steps that a stop made the run repeat count once."""
    ran_whole: bool
    """Whether every epoch of the recipe was trained to its end."""
    resumed: int

    @property
    def best(self) -> Epoch:
        return best_of(self.epochs)


@dataclass(frozen=True)
class Trained:
    best_epoch: int
    f1: float
    export_f1: float
    held_out_spans: int | None = None

    def check(self, tolerance: float, *, at_least_one_span: bool = False) -> None:
        if at_least_one_span:  # rounding can tip one span either way, which moves a small set's F1 a long way
            tolerance = max(tolerance, _TIPPED_SPANS / (self.held_out_spans or math.inf))
        if not self.export_f1:
            raise GateError("The detector found none of the held-out spans. Train it longer, or on more gold.")
        if abs(self.export_f1 - self.f1) > tolerance:
            raise GateError(
                f"The int8 export scores an F1 of {self.export_f1:.4f} and the trained model {self.f1:.4f}, further "
                "apart than `export_tolerance`."
            )

    def rows(self) -> list[dict[str, object]]:
        models = {f"epoch {self.best_epoch}": self.f1, "int8 export": self.export_f1}
        return [{"model": model, "f1": _rounded(f1)} for model, f1 in models.items()]


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else round(figure, 4)
