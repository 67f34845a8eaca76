"""The leaks that a person marked, in either mode. They count whether or not a sample gives the run's estimate."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from leakgauge.measure.figures.estimate import Estimate, PartEstimate
from leakgauge.measure.figures.review import FoundLeaks
from leakgauge.model.labels import is_direct
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.report.places import is_shared, leaks_of, masks_of
from leakgauge.review.decisions import Mark
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.recount import gold_places


class Found(NamedTuple):
    passage: int
    mark: Mark
    is_corrected: bool


def found_leaks(run: ReviewedRun) -> list[Found]:
    """A place that was marked in both modes is one leak. Where the strategy hides nothing, a mark tells nothing."""
    if run.reveals_values:
        return []
    marks: dict[int, list[Mark]] = defaultdict(list)
    for decision in run.log.current():
        earlier = SpanIndex(map(_place, marks[decision.passage]))
        marks[decision.passage] += [one for one in decision.leaks if not earlier.touching(_place(one))]
    applied = {(one.passage, mark.start, mark.end) for one in run.log.applied for mark in one.leaks}
    return [
        Found(passage, mark, _is_corrected(run, passage, mark, (passage, mark.start, mark.end) in applied))
        for passage, own in marks.items()
        for mark in own
    ]


def _is_corrected(run: ReviewedRun, passage: int, mark: Mark, is_applied: bool) -> bool:
    """A mark elsewhere may have hidden it, and a later harmless one may have freed it."""
    if run.is_audit:  # the other tool's output still has it
        return False
    if run.corrected is None:  # the folder has no record of what was changed
        return is_applied
    line = run.index.locate(passage).line
    shared = run.shared_line(line)
    if line["rewritten"]:
        return is_shared(line) and not is_shared(shared)
    was_hidden, is_hidden = (SpanIndex(masks_of(one)).holds(_place(mark)) for one in (line, shared))
    return is_hidden and (is_applied or not was_hidden)


def by_label(run: ReviewedRun, found: Sequence[Found]) -> dict[str, FoundLeaks]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for passage, mark, is_corrected in found:
        leaks = leaks_of(run.shared_line(run.index.locate(passage).line))
        flags = SpanIndex(Span(one["start"], one["end"], "") for leak in leaks for one in leak["occurrences"])
        is_unflagged = not (is_corrected or flags.touching(_place(mark)))
        counts[mark.label].update(marked=1, readable=int(not is_corrected), unflagged=int(is_unflagged))
    return {label: FoundLeaks(**counts[label]) for label in sorted(counts)}


def estimate_without_sample(run: ReviewedRun, found: Sequence[Found]) -> Estimate:
    """That of the models and the gold for the file as it is now, with no fewer leaks than are known."""
    estimate = own = run.index.summary.estimate
    corrected, fewest = run.corrected, 0
    if corrected and corrected.recount:
        estimate = corrected.recount.estimate
        if estimate.basis != "gold" and corrected.lines:
            # A doubt stands for further leaks that nobody saw, and its mask hides none of those.
            fewest = (own.leaks or 0) - sum(corrected.masked.values())
    readable = [one for one in found if not one.is_corrected]
    further = [one for one in readable if not (estimate.known_leaks and _may_be_known(run, one))]
    known = max(estimate.known_leaks + len(further), len(readable))
    update: dict[str, object] = {"known_leaks": known, "corrected_records": run.log.corrected_records}
    if (readable or fewest > 0) and estimate.leaks_interval and (hidden := estimate.hidden_identifiers) is not None:
        (low, high), parts = estimate.leaks_interval, {}
        direct, indirect = run.index.summary.direct_masks, run.index.summary.indirect_masks
        for name, part, masks in (("direct", estimate.direct, direct), ("indirect", estimate.indirect, indirect)):
            marked, beyond = (
                sum(is_direct(one.mark.label) == (name == "direct") for one in group) for group in (readable, further)
            )
            leaks = max(marked, (part.leaks or 0) + beyond) if low == high else marked  # as all were counted
            parts[name] = _at_least(part, hidden * masks / (direct + indirect or 1), leaks, leaks)
        fewest = max(fewest, known, sum(part.leaks or 0 for part in parts.values()))
        update |= dict(_at_least(PartEstimate(**estimate.model_dump()), hidden, fewest, known)) | parts
        update["leaks_interval"] = [max(low, known), max(high, fewest)]
    return estimate.model_copy(update=update)


def _may_be_known(run: ReviewedRun, found: Found) -> bool:
    """Whether the gold or a typed column may have counted it already."""
    line, gold, place = run.index.locate(found.passage).line, gold_places(run), _place(found.mark)
    typed = SpanIndex(Span(one["start"], one["end"], "") for one in line.get("known_values", ()))
    if gold is None or typed.touching(place):
        return True
    return bool(gold.get((line["row"], line["column"]), SpanIndex(())).touching(place))


def _at_least(part: PartEstimate, hidden: float, leaks: int, known: int) -> PartEstimate:
    if part.hidden is None or part.interval is None or leaks <= (part.leaks or 0):
        return part
    share = min(part.hidden, hidden / (hidden + leaks))
    low, high = (max(end - (part.hidden - share), 0) for end in part.interval)
    ceiling = hidden / (hidden + known) if known else 1
    return PartEstimate(hidden=share, interval=[low, max(min(high, ceiling), share)], leaks=leaks)


def _place(mark: Mark) -> Span:
    return Span(mark.start, mark.end, mark.label)
