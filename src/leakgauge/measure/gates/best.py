"""The earlier runs that show a slow decline: for each figure, the one that did best."""

from collections.abc import Sequence
from typing import NamedTuple

from leakgauge.measure.figures.intervals import Beta
from leakgauge.measure.history.comparison import SMALLEST_FALL
from leakgauge.model.metrics.figures import Figures
from leakgauge.model.metrics.run import RunMetrics


class _Share(NamedTuple):
    share: float
    values: int

    @property
    def assured(self) -> float:
        """A small run is easily flawless, and proves little."""
        return Beta(self.share * self.values, (1 - self.share) * self.values + 1).low_end()


def distinct_runs(runs: Sequence[RunMetrics]) -> list[RunMetrics]:
    """Of runs with the same figures, the latest stands for all. The order stays."""
    latest = {frozenset(_shares(run).items()): place for place, run in enumerate(runs)}
    return [runs[place] for place in sorted(latest.values())]


def best_runs(earlier: Sequence[RunMetrics], run: RunMetrics) -> list[RunMetrics]:
    """Only those that were better than `run`."""
    shares = [_shares(one) for one in earlier]
    best = set()
    for name, now in _shares(run).items():
        better = [
            (one[name].assured, place)
            for place, one in enumerate(shares)
            if name in one and round(one[name].share - now.share, 9) >= SMALLEST_FALL
        ]
        if better:
            best.add(max(better)[1])
    return [earlier[place] for place in sorted(best)]


def _shares(run: Figures) -> dict[tuple[str, str | None], _Share]:
    """Each figure that runs are compared by, overall and by label."""
    counts, scores, known = run.coverage.counts, run.scores, run.known_values
    found: dict[tuple[str, str | None], tuple[float | None, int]] = {
        ("coverage", None): (run.verified_coverage, counts.covered + counts.leaked)
    }
    for label, row in run.coverage.by_label.items():
        found["coverage", label] = row.verified_coverage, row.covered + row.leaked
    if scores:
        found["hidden", None] = scores.hidden, scores.gold_spans
        found["recall", None] = scores.micro.recall, scores.micro.support
        found["precision", None] = scores.micro.precision, scores.micro.support
        found |= {("hidden", label): (one.hidden, one.spans) for label, one in scores.hidden_by_label.items()}
        found |= {("recall", label): (one.recall, one.support) for label, one in scores.labels.items()}
    if known:
        found["unaided", None] = known.recall, known.mentions
        found |= {("unaided", label): (one.recall, one.mentions) for label, one in known.by_label.items()}
    return {name: _Share(share, values) for name, (share, values) in found.items() if share is not None and values}
