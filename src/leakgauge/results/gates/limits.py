"""Gates with a fixed floor or ceiling."""

from collections.abc import Iterator, Mapping
from itertools import count

from leakgauge.config.gates import GateSettings
from leakgauge.core.figures import Json
from leakgauge.core.labels import canonical, includes, root
from leakgauge.core.outcomes import ratio
from leakgauge.results.gates.result import GateResult

EVERY_LABEL = "*"
_NO_GOLD = "the run has no gold spans"


def check_limits(settings: GateSettings, metrics: Json) -> Iterator[GateResult]:
    scores = metrics["scores"]
    if settings.min_coverage is not None:
        why = "the judge found no value to check" if metrics["records"]["judged"] else "no record was judged"
        yield _floor("min_coverage", "Verified coverage", metrics["verified_coverage"], settings.min_coverage, why)
    if settings.min_f1 is not None:
        yield _floor("min_f1", "F1", scores and scores["micro"]["f1"], settings.min_f1, _NO_GOLD)
    if isinstance(settings.min_recall, dict):
        yield from _recall_floors(settings.min_recall, scores)
    elif settings.min_recall is not None:
        yield from _recall_floors({EVERY_LABEL: settings.min_recall}, scores)
    if settings.max_unjudged is not None:
        yield _unjudged_ceiling(settings.max_unjudged, metrics["records"])


def _floor(gate: str, subject: str, figure: float | None, limit: float, why_null: str) -> GateResult:
    if figure is None:
        return GateResult(gate, False, None, limit, f"{subject} is undefined: {why_null}.")
    relation = "reaches" if figure >= limit else "is below"
    return GateResult(
        gate, figure >= limit, figure, limit, f"{subject} of {_shown(figure, limit)} {relation} {limit:g}."
    )


def _shown(figure: float, limit: float) -> str:
    """With as many digits as keep it on its own side of the limit, and below 1 if it is."""
    texts = (f"{figure:.{digits}f}" for digits in count(4))
    return next(text for text in texts if all((float(text) < bound) == (figure < bound) for bound in (limit, 1)))


def _recall_floors(floors: Mapping[str, float], scores: Json | None) -> Iterator[GateResult]:
    rows = {label: row for label, row in scores["labels"].items() if row["support"]} if scores else {}
    aliases = scores["mapping"]["aliases"] if scores else {}
    kinds = {label: canonical(label, aliases) for label in rows}
    unnamed = set(rows)
    for name, limit in floors.items():
        if name == EVERY_LABEL:
            continue
        kind = canonical(name, aliases)
        # A gold label's own name means that label alone, unless it is also a parent in the tree.
        labels = [name] if name in rows and name != kind else [one for one in rows if includes(kind, kinds[one])]
        unnamed -= set(labels)
        why = f"it is scored as {root(kind)}" if root(kind) in kinds.values() else "the gold has no such span"
        yield _recall_floor(name, [rows[label] for label in labels], limit, why if rows else _NO_GOLD)
    if EVERY_LABEL in floors:
        for label in sorted(unnamed):
            yield _recall_floor(label, [rows[label]], floors[EVERY_LABEL], _NO_GOLD)
        if not rows:
            yield _floor("min_recall", "Recall", None, floors[EVERY_LABEL], _NO_GOLD)


def _recall_floor(name: str, rows: list[Json], limit: float, why_null: str) -> GateResult:
    recall = ratio(sum(row["true_positives"] for row in rows), sum(row["support"] for row in rows))
    return _floor(f"min_recall:{name}", f"The {name} recall", recall, limit, why_null)


def _unjudged_ceiling(limit: float, records: Mapping[str, int]) -> GateResult:
    """Records outside the judged sample were never meant to be judged, so they do not dilute the share."""
    missing = records["unjudged"] + records["failed"]
    due = missing + records["judged"]
    figure = missing if limit >= 1 else ratio(missing, due)
    detail = f"{missing} of {due} records failed or went unjudged."
    return GateResult("max_unjudged", figure is not None and figure <= limit, figure, limit, detail)
