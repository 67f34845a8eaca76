"""Score a file of predictions against a file of gold."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from leakgauge.errors import InputError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.values import json_line
from leakgauge.measure.figures.counting import count_outcomes
from leakgauge.measure.figures.scores import FileScores, summarize_scores
from leakgauge.measure.history.earlier import check_nothing_private_is_lost, set_aside
from leakgauge.measure.scores.mapping import LabelMapping, UnmappedLabels, numbered_label_warnings
from leakgauge.measure.scores.matching import error_examples
from leakgauge.measure.scores.pairing import Pairing, pair_files
from leakgauge.model.labels import Scope, canonical
from leakgauge.model.outcomes import Detection, Outcome
from leakgauge.storage.files import atomic_path
from leakgauge.storage.run_folder import ERRORS, METRICS, PRIVATE, check_run_folder, run_folder

FORMAT_VERSION = 1


def score_files(
    gold: str | Path,
    predicted: str | Path,
    *,
    lenient: bool = False,
    label_aliases: Mapping[str, str] | None = None,
    out: str | Path | None = None,
    entity_labels: Sequence[str] | None = None,
    input_settings: InputSettings | None = None,
) -> dict[str, Any]:
    """Entity-level scores, as JSON that holds nothing from the records.

    `entity_labels` limits both files to those labels, and `input_settings` says how to read the gold.
    With `out`, that folder gets the scores as metrics.json, and each error in private/errors.jsonl.
    """
    inputs = [Path(gold), Path(predicted)]
    if out is not None:
        check_run_folder(Path(out), inputs)
        check_nothing_private_is_lost(str(Path(out).absolute()))
    own_labels = [*(label_aliases or {}), *(label_aliases or {}).values(), *(entity_labels or ())]
    pairing = pair_files(Path(gold), Path(predicted), input_settings or InputSettings(), lenient, own_labels)
    scope = Scope(tuple(canonical(name, label_aliases) for name in entity_labels) if entity_labels else None)
    outcomes = _within_scope(pairing, scope, label_aliases)
    mapping = LabelMapping.between(
        (span.label for outcome in outcomes for span in outcome.document.gold or ()),
        (span.label for outcome in outcomes for span in outcome.entities),
        label_aliases,
    )
    measured = summarize_scores(count_outcomes(outcomes, mapping, scope), mapping)
    if measured is None:
        raise InputError(f"{gold} has no record with gold spans.")
    scores = FileScores(
        **dict(measured),
        format_version=FORMAT_VERSION,
        rule="lenient" if lenient else "strict",
        ill_formed_tags=pairing.ill_formed_tags,
        warnings=pairing.warnings
        + numbered_label_warnings(measured.mapping)
        + _unmapped_warnings(measured.mapping.unmapped),
    ).to_dict()
    if out is not None:
        with run_folder(Path(out), inputs) as staging:
            _write_examples(staging / PRIVATE / ERRORS, outcomes, mapping, scope)
            (staging / METRICS).write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
            set_aside(folder := str(Path(out).absolute()), [folder], staging)
    return scores


def _within_scope(pairing: Pairing, scope: Scope, aliases: Mapping[str, str] | None) -> list[Outcome]:
    names = {span.label for outcome in pairing.outcomes for span in outcome.entities}
    outside = {name for name in names if not scope.admits(canonical(name, aliases))}
    if outside:
        pairing.warnings.append(f"Predicted labels outside entity_labels are not scored: {', '.join(sorted(outside))}.")
    return [
        replace(outcome, detection=Detection(tuple(span for span in outcome.entities if span.label not in outside)))
        for outcome in pairing.outcomes
    ]


def _unmapped_warnings(unmapped: UnmappedLabels) -> list[str]:
    return [
        f"Unmapped {side} labels, which can match nothing: {', '.join(names)}. Map them with --map NAME=label."
        for side, names in unmapped
        if names
    ]


def _write_examples(target: Path, outcomes: Sequence[Outcome], mapping: LabelMapping, scope: Scope) -> None:
    with atomic_path(target) as draft, draft.open("w", encoding="utf-8") as lines:
        for outcome in outcomes:
            for example in error_examples(outcome, mapping, scope):
                lines.write(json_line(example))
