"""Measures the corrected records again, with the run's own filter and counting, from what the run stored for that."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, cast

from pydantic import Field, TypeAdapter

from leakgauge.detect.allow import AllowList
from leakgauge.detect.known.spans import is_hidden
from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.errors import InputError
from leakgauge.measure.damage import masks_of as weighable_masks
from leakgauge.measure.damage import weigh_masks
from leakgauge.measure.figures.counting import count_outcomes, summarize
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.figures.risk import Risk
from leakgauge.measure.filter.step import LeakFilter
from leakgauge.measure.history import load_run
from leakgauge.measure.scores.mapping import LabelMapping, MappingReport
from leakgauge.measure.settings import GateSettings
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.outcomes import Damage, Detection, Outcome
from leakgauge.model.policies import POLICIES
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.report.lines import RecordLine, describe_outcome, describe_spans, read_lines
from leakgauge.report.places import masks_of
from leakgauge.review.corrected import Corrected, Recount
from leakgauge.review.decisions import Stored
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.index import REVIEW_FOLDER
from leakgauge.settings import AnonymizerConfig, RunSettings, validate_settings
from leakgauge.storage.files import private_folder, write_atomically
from leakgauge.text.normalization import fold

_OUTCOMES, _MEASURING = "outcomes.jsonl.gz", "measuring.json"
_OUTCOME = TypeAdapter(Outcome)
_OF_THE_FILTER = {"allow", "entity_labels", "label_aliases", "policy", "public_people", "matching"}


class Measuring(Stored):
    """How the run was measured. Its version is that of the stored outcomes too."""

    format_version: Literal[1] = 1
    settings: dict[str, Any] = Field(repr=False)
    gates: dict[str, Any]
    corrections: tuple[Correction, ...]
    generalizes: bool
    reveals_values: bool
    by_bundled_judge: bool
    mapping: MappingReport
    risk: Risk
    """The run's own, which comes back if every correction is undone."""

    @classmethod
    def of(cls, run: ReviewedRun) -> Self | None:
        """None for a run without measuring.json."""
        path = run.records.with_name(REVIEW_FOLDER) / _MEASURING
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else None
        except ValueError:
            raise InputError(f"{path} is damaged, or from another version of leakgauge.") from None

    @property
    def label_mapping(self) -> LabelMapping:
        one = self.mapping
        return LabelMapping(one.gold, one.predicted, one.aliases, POLICIES[one.policy])

    def leak_filter(self) -> LeakFilter:
        settings = validate_settings(AnonymizerConfig, self.settings)
        finding = (settings.scope, AllowList(settings.allow), settings.matching, Corrections(self.corrections))
        return LeakFilter(*finding, self.generalizes, self.reveals_values, self.by_bundled_judge)


def save_measuring(
    private: Path, settings: RunSettings, leak_filter: LeakFilter, mapping: LabelMapping, risk: Risk
) -> None:
    stored = Measuring(
        settings=settings.model_dump(mode="json", include=_OF_THE_FILTER),
        gates=settings.model_dump(mode="json", include=set(GateSettings.model_fields) - {"baseline"}),
        corrections=leak_filter.corrections.all,
        generalizes=leak_filter.generalizes,
        reveals_values=leak_filter.reveals_values,
        by_bundled_judge=leak_filter.by_bundled_judge,
        mapping=mapping.describe(),
        risk=risk,
    )
    write_atomically(private_folder(private / REVIEW_FOLDER) / _MEASURING, stored.model_dump_json().encode())


def storing_outcomes(private: Path, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Each is stored as it passes, without the texts that its line in `records.jsonl` holds."""
    left_out: Any = {"document": {"text", "template"}, "anonymized": {"text", "edits"}}
    with gzip.open(private_folder(private / REVIEW_FOLDER) / _OUTCOMES, "wb", compresslevel=1) as file:
        for outcome in outcomes:
            # Pydantic's warnings would quote the record.
            stored = _OUTCOME.dump_python(outcome, mode="json", exclude=left_out, exclude_defaults=True, warnings=False)
            file.write(f"{json.dumps(stored, separators=(',', ':'))}\n".encode())
            yield outcome


class Change(NamedTuple):
    text: str | None
    """The record's new output. None for a rewrite that is withheld."""
    masks: Sequence[Span] = ()


Changed = dict[tuple[int, str], Change]
"""By row and column."""


def measure_changes(run: ReviewedRun, changed: Changed) -> Corrected:
    """An audit measures the other tool's output, which no correction changes."""
    measuring = None if run.is_audit else Measuring.of(run)
    leak_filter = measuring.leak_filter() if measuring else None
    lines, pairs, masked, lifted, exposed = list[Any](), [], Counter[str](), 0, list[str]()
    for line, stored in zip(read_lines(run.records), _stored_outcomes(run) if measuring else repeat(b""), strict=False):
        if (change := changed.get((line["row"], line["column"]))) is None:
            continue
        before, after = SpanIndex(masks_of(line)), SpanIndex(change.masks)
        gone = [] if change.text is None else [one for one in masks_of(line) if not after.holds(one)]
        masked.update(fold(line["text"][one.start : one.end]) for one in change.masks if not before.holds(one))
        lifted += len(gone)
        if leak_filter:
            outcome = _outcome_of(stored, line)
            corrected = _corrected_outcome(outcome, change, leak_filter)
            pairs.append((outcome, corrected))
            exposed += _exposed_labels(corrected, gone)
            lines.append(line | describe_outcome(corrected, with_validity=False))
        elif change.text is None:
            lines.append(line | {"needs_human_review": True})
        else:
            entities = describe_spans(line["text"], change.masks)
            lines.append(line | {"anonymized_text": change.text, "entities": entities, "repaired_entities": entities})
    recount = _recount(run, measuring, pairs, exposed) if measuring else None
    return Corrected(lines=lines, masked=masked, lifted=lifted, recount=recount)


@lru_cache(maxsize=1)
def gold_places(run: ReviewedRun) -> dict[tuple[int, str], SpanIndex] | None:
    """By row and column. None for a run without measuring.json, which does not store them."""
    if Measuring.of(run) is None:
        return None
    documents = (json.loads(raw)["document"] for raw in (_stored_outcomes(run) if run.metrics.scores else ()))
    return {
        (one["row"], one.get("column", Document.column)): SpanIndex(Span(at["start"], at["end"], "") for at in gold)
        for one in documents
        if (gold := one.get("gold"))
    }


def _stored_outcomes(run: ReviewedRun) -> Iterator[bytes]:
    path = run.records.with_name(REVIEW_FOLDER) / _OUTCOMES
    try:
        with gzip.open(path) as lines:
            yield from lines
    except (OSError, EOFError):
        raise InputError(f"{path} is gone or damaged. Use `leakgauge run --corrections`.") from None


def _outcome_of(raw: bytes, line: RecordLine) -> Outcome:
    stored = json.loads(raw)
    stored["document"]["text"], stored["anonymized"]["text"] = line["text"], line["anonymized_text"]
    try:
        return _OUTCOME.validate_python(stored)
    except ValueError:
        raise InputError(f"{_OUTCOMES} is from another version. Use `leakgauge run --corrections`.") from None


def _corrected_outcome(outcome: Outcome, change: Change, leak_filter: LeakFilter) -> Outcome:
    """The filter is not told of the harmless marks, so it still objects where a lifted mask hid what the judge saw."""
    anonymized = cast(Anonymized, outcome.anonymized)
    if change.text is None:
        return outcome.with_result(replace(anonymized, needs_human_review=True))
    text, masks = outcome.document.text, SpanIndex(change.masks)
    repaired = tuple(filter(masks.holds, outcome.repaired_spans))
    detection = Detection(
        _without_repairs(change.masks, outcome.entities, repaired),
        outcome.near_misses,
        tuple((span, found and is_hidden(text, span, masks)) for span, found in outcome.unaided),
    )
    output = replace(anonymized, text=change.text, repaired_spans=repaired)
    corrected = outcome.with_result(output).with_result(detection)
    if outcome.coverage:
        corrected = corrected.with_result(leak_filter.filter(corrected))
    return corrected.with_result(_weighed(corrected, outcome.damage)) if outcome.damage else corrected


def _without_repairs(masks: Sequence[Span], detected: Sequence[Span], repaired: Sequence[Span]) -> tuple[Span, ...]:
    """A repair stays one, since the judge must not grade its own fixes."""
    repairs, entities, before = SpanIndex(repaired), SpanIndex(detected), SpanIndex([*detected, *repaired])
    parts = (entities.touching(one) if repairs.touching(one) and before.holds(one) else [one] for one in masks)
    kept = SpanIndex(masks)
    return tuple(resolve_overlaps(filter(kept.holds, chain.from_iterable(parts))))


def _weighed(corrected: Outcome, before: Damage) -> Damage:
    """Without gold a mask keeps its weight, and one that a person asked for is needed."""
    if before.by_gold:
        return weigh_masks(corrected)
    earlier = SpanIndex(before.masks)
    masks = (
        replace(mask, score=max(one.score for one in earlier.touching(mask)) if earlier.holds(mask) else 1)
        for mask in weighable_masks(corrected)
    )
    return replace(before, masks=tuple(masks))


def _exposed_labels(corrected: Outcome, lifted: Sequence[Span]) -> list[str]:
    document, masks = corrected.document, SpanIndex(weighable_masks(corrected))
    places = [one.span for one in document.known if one.certain]
    if document.gold is not None:
        places += [Span(one.start, one.end, one.label) for one in document.gold if one.needs_masking]
    elif corrected.coverage:
        places += [Span(*place, leak.label) for leak in corrected.coverage.leaks for place in leak.occurrences]
    readable = SpanIndex(one for one in resolve_overlaps(places) if not is_hidden(document.text, one, masks))
    return [mask.label for mask in lifted if readable.touching(mask)]


def _recount(
    run: ReviewedRun, measuring: Measuring, pairs: Sequence[tuple[Outcome, Outcome]], exposed: list[str]
) -> Recount:
    mapping, scope = measuring.label_mapping, measuring.leak_filter().scope
    before, after = (count_outcomes((pair[side] for pair in pairs), mapping, scope) for side in (0, 1))
    rows = _rows(after)
    rows["totals"] += [row | {"count": -row["count"]} for row in _rows(before)["totals"]]
    keys = [outcome.document.key for outcome, _ in pairs]
    recount = Recount(keys=keys, rows=rows, estimate=run.index.summary.estimate, exposed=exposed)
    estimate = summarize([recount.counts(load_run(run.folder).counts)], mapping).estimate
    return recount.model_copy(update={"estimate": estimate})


def _rows(counts: Counts) -> dict[str, list[dict[str, Any]]]:
    """No outcome counts the `originals`."""
    frames = {name: frame for name, frame in counts.items() if name != "originals"}
    return {name: json.loads(one.to_json(orient="records", double_precision=15)) for name, one in frames.items()}
