"""Figures as rows of native types, for artifacts, the terminal and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

from leakgauge.core.figures import MEASURES, Json

NOTHING = "(none)"


def score_rows(scores: Mapping[str, Any] | None) -> list[Json]:
    """One row for each label, then the three averages. Empty without gold."""
    if scores is None:
        return []
    averages = [(f"{name} avg", scores[name]) for name in ("micro", "macro", "weighted")]
    return [
        {"label": label, **{measure: _rounded(row[measure]) for measure in MEASURES}, "support": row["support"]}
        for label, row in (*scores["labels"].items(), *averages)
    ]


def leak_rows(coverage: Mapping[str, Any]) -> list[Json]:
    """One row for each label, most leaks first."""
    rows = [
        {"label": label, **row, "verified_coverage": _rounded(row["verified_coverage"])}
        for label, row in coverage["by_label"].items()
    ]
    return sorted(rows, key=lambda row: (-row["leaked"], row["label"]))


def headline_rows(scores: Mapping[str, Any]) -> list[Json]:
    """The headline figures against gold, each with its 95% interval."""
    micro, intervals = scores["micro"], scores["intervals"]
    headlines = [
        ("entity F1", micro["f1"], intervals["f1"]),
        ("entity precision", micro["precision"], intervals["precision"]),
        ("entity recall", micro["recall"], intervals["recall"]),
        ("hidden", scores["hidden"], intervals["hidden"]),
        ("character precision", scores["precision"], intervals["character_precision"]),
        ("token-level F1 (gives partial credit)", scores["token_level"]["f1"], None),
    ]
    return [
        {"figure": name, "value": _rounded(value), "low": _rounded(low), "high": _rounded(high)}
        for name, value, interval in headlines
        for low, high in [interval or (None, None)]
    ]


def error_rows(scores: Mapping[str, Any]) -> list[Json]:
    """The four kinds of error, then the gold spans that were left out of the count."""
    rows = [{"kind": kind.replace("_", " "), "count": count} for kind, count in scores["errors"].items()]
    for topic, reason in (("out_of_scope", "outside the scope"), ("no_mask", "needs no masking")):
        left_out = scores["not_counted"][topic]
        rows += [{"kind": f"not counted: {label} {reason}", "count": count} for label, count in left_out.items()]
    return rows


def confusion_rows(scores: Mapping[str, Any]) -> list[Json]:
    """How often each gold label was predicted as each label, most often first."""
    return [
        {"gold": cell["gold"] or NOTHING, "predicted": cell["predicted"] or NOTHING, "count": cell["count"]}
        for cell in scores["confusion"]
    ]


def mapping_rows(scores: Mapping[str, Any]) -> list[Json]:
    """One row for each scored label, with the names that each side has for it."""
    sides = {side: scores["mapping"][side] for side in ("gold", "predicted")}
    return [
        {"scored as": label}
        | {side: ", ".join(name for name in names if names[name] == label) or NOTHING for side, names in sides.items()}
        for label in sorted({label for names in sides.values() for label in names.values()})
    ]


def as_text(rows: Sequence[Mapping[str, object]]) -> str:
    """Aligned columns for a log."""
    lines = [list(rows[0]), *([cell_text(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def cell_text(value: object) -> str:
    if value is None:
        return "n/a"
    return f"{_rounded(value):.4f}" if isinstance(value, float) else str(value)


def _rounded(figure: float | None) -> float | None:
    """One error among many must not round to none."""
    if figure is None:
        return None
    return round(min(figure, 0.9999) if figure < 1 else figure, 4)
