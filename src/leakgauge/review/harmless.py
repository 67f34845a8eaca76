"""The run's precision, with the masks that a reviewer marked as harmless counted as needless."""

from dataclasses import replace

import pandas as pd

from leakgauge.detect.reviewed import Corrections
from leakgauge.measure.damage import share_inside
from leakgauge.measure.figures.counting import build_frame
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.figures.masking import Masking, count_masks, summarize_masking
from leakgauge.model.labels import OTHER
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.report.lines import RecordLine, read_lines
from leakgauge.review.folder import ReviewedRun


def reviewed_masking(run: ReviewedRun, masking: Masking, counts: Counts) -> Masking:
    """`masking` and `counts` are those of the file as it is now, in which a lifted mask no longer counts."""
    if masking.precision is None:
        return masking
    corrections = Corrections(run.log.corrections())
    frame, rows = counts["masks"], []
    if any(one.harmless for one in corrections.all):
        flags = frame.groupby("key")[["by_gold", "technical"]].first()
        for key, line in zip(sorted(counts["records"]["key"]), read_lines(run.records), strict=True):
            # A label that the run did not publish may quote the record.
            masks = (
                mask if mask.label in masking.by_label else replace(mask, label=OTHER)
                for mask in _lowered(run.shared_line(line), corrections)
            )
            for label, row in count_masks(line["text"], masks).items():
                rows.append({"key": key, "label": label, **dict(flags.loc[key]), **row})
    recounted = build_frame("masks", rows)
    return summarize_masking({**counts, "masks": pd.concat([frame[~frame["key"].isin(recounted["key"])], recounted])})


def _lowered(line: RecordLine, corrections: Corrections) -> list[Span]:
    """All of its masks, or none if the marks leave them as they are."""
    masks = [Span(one["start"], one["end"], one["label"], one["probability"]) for one in line["masks"] or ()]
    kept = SpanIndex(corrections.correct(line["text"], masks) if masks else ())
    lowered = [replace(one, score=min(one.score, share_inside(line["text"], one, kept))) for one in masks]
    return lowered if lowered != masks else []
