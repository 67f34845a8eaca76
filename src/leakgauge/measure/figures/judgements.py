"""What an LLM thinks of the detections and of the rewrites. Each is null unless it was asked."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import get_args

from leakgauge.measure.figures.figure import CountedRecord, Counts, Figure, Reading, totals, totals_by_name
from leakgauge.model.metrics import MetricsModel
from leakgauge.model.outcomes import Problem, ratio
from leakgauge.text.wording import counted


class Validity(MetricsModel):
    records: int
    detections: int
    valid_share: float | None
    problems: dict[str, int]


class Rating(MetricsModel):
    records: int
    mean: float
    counts: dict[str, int]


def _count_objections(record: CountedRecord) -> None:
    if (objections := record.outcome.objections) is not None:
        record.totals["validity", "records", ""] += 1
        record.totals["validity", "detections", ""] += len(record.outcome.entities)
        disputed = {(objection.span.start, objection.span.end): objection for objection in objections}
        record.totals.update(("objection", objection.problem, "") for objection in disputed.values())


def _pool_validity(counts: Counts) -> Validity | None:
    checked, objections = totals_by_name(counts, "validity"), totals_by_name(counts, "objection")
    if not checked:
        return None
    return Validity(
        records=checked["records"],
        detections=checked["detections"],
        valid_share=ratio(max(checked["detections"] - sum(objections.values()), 0), checked["detections"]),
        problems={problem: objections.get(problem, 0) for problem in get_args(Problem)},
    )


def _read_validity(validity: Validity, _: object) -> Iterator[Reading]:
    problems = [
        f" {name.replace('_', ' ').capitalize()}: {count:,}." for name, count in validity.problems.items() if count
    ]
    meaning = f"Of {counted(validity.detections, 'detection')}, the share that an LLM finds right.{''.join(problems)}"
    yield Reading("Valid detections", validity.valid_share, meaning=meaning)


def _count_ratings(record: CountedRecord) -> None:
    record.totals.update(("rating", name, str(stars)) for name, stars in (record.outcome.ratings or {}).items())


def _pool_ratings(counts: Counts) -> dict[str, Rating] | None:
    histograms: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, stars), count in totals(counts, "rating").items():
        histograms[name][stars] = count
    return {
        name: Rating(
            records=histogram.total(),
            mean=sum(int(stars) * count for stars, count in histogram.items()) / histogram.total(),
            counts=dict(histogram),
        )
        for name, histogram in histograms.items()
    } or None


def _read_ratings(ratings: dict[str, Rating], _: object) -> Iterator[Reading]:
    means = ", ".join(f"{name} {rating.mean:.1f}" for name, rating in ratings.items())
    records = counted(max(rating.records for rating in ratings.values()), "record")
    yield Reading("Rewrite ratings", means, meaning=f"An LLM's mean ratings from 1 to 5, over {records}.")


VALIDITY = Figure[Validity](count=_count_objections, pool=_pool_validity, readings=_read_validity)
RATINGS = Figure[dict[str, Rating]](count=_count_ratings, pool=_pool_ratings, readings=_read_ratings)
