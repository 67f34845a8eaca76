"""Figures as rows of native types, for artifacts, the terminal and the report."""

from collections.abc import Mapping, Sequence

from leakgauge.model.labels import is_direct
from leakgauge.model.metrics.figures import CoverageDetails
from leakgauge.model.metrics.known_values import KnownValues
from leakgauge.model.metrics.scores import ClassificationReport, Scores

TableRow = dict[str, object]
"""Cells by their column's heading."""
NOTHING = "(none)"


def score_rows(report: ClassificationReport | None) -> list[TableRow]:
    """One row for each label, then the three averages. Empty without gold."""
    if report is None:
        return []
    averages = [("micro avg", report.micro), ("macro avg", report.macro), ("weighted avg", report.weighted)]
    return [
        {"label": label, **{name: _rounded(value) for name, value in score.measures.items()}, "support": score.support}
        for label, score in [*report.labels.items(), *averages]
    ]


def leak_rows(coverage: CoverageDetails) -> list[TableRow]:
    """The values that the judge listed, under its own labels. Most leaks first, and a repaired one is no leak."""
    remaining = coverage.remaining_leaks.by_label
    listed = {label: row for label, row in coverage.by_label.items() if row.covered or row.leaked}
    return [
        {
            "label": label,
            "kind": "direct" if is_direct(label) else "indirect",
            "leaked": remaining.get(label, 0),
            **({"repaired": listed[label].leaked - remaining.get(label, 0)} if coverage.repaired else {}),
            "covered": listed[label].covered,
            "verified_coverage": _rounded(listed[label].verified_coverage),
        }
        for label in sorted(listed, key=lambda label: (-remaining.get(label, 0), -listed[label].covered, label))
    ]


def detection_rows(coverage: CoverageDetails) -> list[TableRow]:
    """What was masked, under the detector's own labels. Most first."""
    rows = sorted(coverage.by_label.items(), key=lambda item: (-item[1].detected, item[0]))
    return [{"label": label, "detected": row.detected} for label, row in rows if row.detected]


def known_value_rows(known: KnownValues | None) -> list[TableRow]:
    """The unaided recall of each label, then of all. Empty where no known value is mentioned."""
    return [
        {"label": label, "mentions": row.mentions, "found unaided": row.found_unaided, "recall": _rounded(row.recall)}
        | {"low": _rounded(row.interval[0]), "high": _rounded(row.interval[1])}
        for label, row in ([*known.by_label.items(), ("all", known)] if known else [])
        if row.interval
    ]


def headline_rows(scores: Scores) -> list[TableRow]:
    """The headline figures against gold, each with its 95% interval."""
    micro, intervals = scores.micro, scores.intervals
    headlines = [
        ("entity F1", micro.f1, intervals.f1),
        ("entity precision", micro.precision, intervals.precision),
        ("entity recall", micro.recall, intervals.recall),
        ("hidden", scores.hidden, intervals.hidden),
        ("character precision", scores.precision, intervals.character_precision),
        ("token-level F1 (gives partial credit)", scores.token_level.f1, None),
    ]
    return [
        {"figure": name, "value": _rounded(value), "low": _rounded(low), "high": _rounded(high)}
        for name, value, interval in headlines
        for low, high in [interval or (None, None)]
    ]


def error_rows(scores: Scores) -> list[TableRow]:
    """The four kinds of error, then the gold spans that were left out of the count."""
    rows: list[TableRow] = [{"kind": kind.replace("_", " "), "count": count} for kind, count in scores.errors.items()]
    uncounted = scores.not_counted
    for reason, left_out in (("outside the scope", uncounted.out_of_scope), ("needs no masking", uncounted.no_mask)):
        rows += [{"kind": f"not counted: {label} {reason}", "count": count} for label, count in left_out.items()]
    return rows


def confusion_rows(scores: Scores) -> list[TableRow]:
    """How often each gold label was predicted as each label, most often first."""
    return [
        {"gold": cell.gold or NOTHING, "predicted": cell.predicted or NOTHING, "count": cell.count}
        for cell in scores.confusion
    ]


def mapping_rows(scores: Scores) -> list[TableRow]:
    """One row for each scored label, with the names that each side has for it."""
    sides = {"gold": scores.mapping.gold, "predicted": scores.mapping.predicted}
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
