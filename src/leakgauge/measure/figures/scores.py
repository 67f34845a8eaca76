"""The detector's scores against gold. They are null without it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from leakgauge.measure.figures.figure import (
    LABEL,
    CountedRecord,
    Counts,
    Figure,
    Frame,
    Reading,
    Run,
    Shares,
    Table,
    TableRow,
    Trend,
    Watched,
    by_label,
    rounded,
    sums,
    totals,
    totals_by_name,
    typed,
)
from leakgauge.measure.figures.intervals import interval
from leakgauge.measure.scores.mapping import LabelMapping, MappingReport, numbered_label_warnings
from leakgauge.measure.scores.matching import (
    ERROR_KINDS,
    entities_to_compare,
    is_required,
    mismatches,
    tally_entities,
    tally_tokens,
)
from leakgauge.measure.scores.ratios import (
    ClassificationReport,
    MatchCounts,
    ScoreWithCounts,
    classification_report,
    score_counts,
)
from leakgauge.model.labels import canonical
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.model.outcomes import ratio
from leakgauge.text.wording import counted


class HiddenSpans(MetricsModel):
    spans: int
    hidden: float
    """A share of `spans`."""


class ConfusionCell(MetricsModel):
    """None stands for no entity."""

    gold: str | None
    predicted: str | None
    count: int


class ScoreIntervals(MetricsModel):
    precision: Interval | None
    recall: Interval | None
    f1: Interval | None
    hidden: Interval | None
    character_precision: Interval | None


class UncountedGold(MetricsModel):
    """Gold spans that are never missed, by label."""

    out_of_scope: dict[str, int]
    no_mask: dict[str, int]


class Scores(ClassificationReport):
    records: int
    gold_spans: int
    hidden: float | None
    hidden_after_repair: float | None
    hidden_by_label: dict[str, HiddenSpans]
    precision: float | None
    """Over masked letters and digits. Entity precision is `micro.precision`."""
    token_level: ScoreWithCounts
    errors: dict[str, int]
    confusion: list[ConfusionCell]
    intervals: ScoreIntervals
    not_counted: UncountedGold
    mapping: MappingReport

    @property
    def missed(self) -> int:
        """The gold spans that are not hidden, after any repair."""
        return 0 if self.hidden_after_repair is None else round(self.gold_spans * (1 - self.hidden_after_repair))


class FileScores(Scores):
    """The scores of a file of predictions."""

    format_version: int
    rule: str
    ill_formed_tags: int
    warnings: list[str]


def _count(record: CountedRecord) -> None:
    if (exposure := record.exposure) is None:
        return
    document = record.outcome.document
    for span in document.gold or ():
        if not is_required(document.text, span, record.mapping, record.scope):
            record.totals["out_of_scope" if span.needs_masking else "no_mask", span.label, ""] += 1
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for span, visible in exposure.spans:
        counts[record.mapping.canonical_label(span.label)].update(spans=1, hidden=int(not visible))
    record.add_by_label("hidden", counts)
    spans = {"spans": len(exposure.spans), "hidden": sum(row["hidden"] for row in counts.values())}
    record.add("gold", _count_matches(record) | vars(exposure) | spans)


def _count_matches(record: CountedRecord) -> dict[str, int]:
    entities = entities_to_compare(record.outcome, record.mapping, record.scope)
    tallies = tally_entities(entities)
    record.add_by_label("entities", {label: tally._asdict() for label, tally in tallies.items()})
    record.totals.update({("confusion", label, label): one.correct for label, one in tallies.items() if one.correct})
    for kind, gold, predicted in mismatches(entities):
        record.totals["error", kind, ""] += 1
        record.totals["confusion", gold.label if gold else "", predicted.label if predicted else ""] += 1
    tokens = tally_tokens(record.outcome.document.text, entities)
    row = {name: sum(getattr(tally, name) for tally in tallies.values()) for name in MatchCounts._fields}
    return row | {f"token_{name}": count for name, count in tokens._asdict().items()}


def summarize_scores(counts: Counts, mapping: LabelMapping) -> Scores | None:
    gold = counts["gold"]
    if gold.empty:
        return None
    total, errors = sums(gold), totals_by_name(counts, "error")
    confusion = sorted(totals(counts, "confusion").items(), key=lambda cell: (-cell[1], cell[0]))
    hidden = {label: sums(rows) for label, rows in by_label(counts["hidden"]).items()}
    report = classification_report(
        {label: MatchCounts(**sums(rows)) for label, rows in by_label(counts["entities"]).items()}
    )
    return Scores(
        **dict(report),
        records=len(gold),
        gold_spans=total["spans"],
        hidden=ratio(total["hidden"], total["spans"]),
        hidden_after_repair=ratio(total["hidden_after_repair"], total["spans"]),
        hidden_by_label={
            label: HiddenSpans(spans=row["spans"], hidden=row["hidden"] / row["spans"]) for label, row in hidden.items()
        },
        precision=ratio(total["masked_in_gold"], total["masked"]),
        token_level=score_counts(MatchCounts(*(total[f"token_{name}"] for name in MatchCounts._fields))),
        errors={kind: errors.get(kind, 0) for kind in ERROR_KINDS},
        confusion=[
            ConfusionCell(gold=true or None, predicted=found or None, count=count) for (true, found), count in confusion
        ],
        intervals=ScoreIntervals(
            precision=interval(gold["correct"], gold["predicted"]),
            recall=interval(gold["correct"], gold["support"]),
            f1=interval(2 * gold["correct"], gold["support"] + gold["predicted"]),
            hidden=interval(gold["hidden"], gold["spans"]),
            character_precision=interval(gold["masked_in_gold"], gold["masked"]),
        ),
        not_counted=UncountedGold(
            out_of_scope=totals_by_name(counts, "out_of_scope"), no_mask=totals_by_name(counts, "no_mask")
        ),
        mapping=mapping.describe(),
    )


def _readings(scores: Scores, run: Run) -> Iterator[Reading]:
    meaning = "The label and both boundaries must match the gold."
    yield Reading("Entity F1 (strict)", scores.micro.f1, scores.intervals.f1, meaning)
    meaning = f"Of {counted(scores.gold_spans, 'gold span')}, the share that is masked entirely."
    yield Reading(f"Gold spans hidden{run.before_repair}", scores.hidden, scores.intervals.hidden, meaning)
    if run.before_repair:
        yield Reading("Gold spans hidden after repair", scores.hidden_after_repair)


def score_rows(report: ClassificationReport) -> list[TableRow]:
    """One row for each label, then the three averages."""
    averages = [("micro avg", report.micro), ("macro avg", report.macro), ("weighted avg", report.weighted)]
    return [
        {"label": label, **{name: rounded(value) for name, value in score.measures.items()}, "support": score.support}
        for label, score in [*report.labels.items(), *averages]
    ]


def score_rows_by_importance(report: ClassificationReport) -> list[TableRow]:
    """For a table that is shown ten rows at a time: the averages, people's names, then the commonest labels."""
    rows = score_rows(report)
    by_name = dict(zip(report.labels, rows, strict=False))
    labels = sorted(by_name, key=lambda label: (canonical(label) != "person", -report.labels[label].support))
    return [*rows[len(labels) :], *(by_name[label] for label in labels)]


def _hidden_shares(scores: Scores) -> Shares:
    shares = [(label, (one.hidden, one.spans)) for label, one in scores.hidden_by_label.items()]
    return dict([(None, (scores.hidden, scores.gold_spans)), *shares])


def _recall_shares(scores: Scores) -> Shares:
    return {label: (one.recall, one.support) for label, one in [(None, scores.micro), *scores.labels.items()]}


def _precision_shares(scores: Scores) -> Shares:
    return {None: (scores.micro.precision, scores.micro.support)}


_MATCHES = typed("int32", "support predicted correct")
_CORRECT_OF = [("correct", "support"), ("correct", "predicted")]
SCORES = Figure[Scores](
    frames={
        # Every labelled record.
        "gold": Frame(
            _MATCHES
            | typed("int32", "token_support token_predicted token_correct")
            | typed("int32", "spans hidden hidden_after_repair masked masked_in_gold leaks_found flags flags_right"),
            [*_CORRECT_OF, ("hidden", "spans"), ("masked_in_gold", "masked")],
        ),
        # Its entities, by the label they are scored as.
        "entities": Frame(LABEL | _MATCHES, _CORRECT_OF),
        # Its gold spans, by their own place in the label tree, which no detector changes.
        "hidden": Frame(LABEL | typed("int32", "spans hidden"), [("hidden", "spans")]),
    },
    count=_count,
    pool=lambda counts: summarize_scores(counts, counts.mapping),
    warnings=lambda scores: numbered_label_warnings(scores.mapping),
    readings=_readings,
    tables=[
        Table("scores", "Strict entity-level scores for each label", score_rows_by_importance, is_in_every_run=True)
    ],
    template="scores.html.j2",
    trends=[
        Trend("hidden", "Gold hidden", lambda scores: scores.hidden),
        Trend("f1", "Entity F1", lambda scores: scores.micro.f1),
    ],
    watched=[
        Watched("hidden", "hidden share", "gold", "hidden", "hidden", ("spans",), _hidden_shares),
        Watched("recall", "recall", "gold", "entities", "correct", ("support",), _recall_shares),
        Watched("precision", "precision", "gold", None, "correct", ("predicted",), _precision_shares),
    ],
)
