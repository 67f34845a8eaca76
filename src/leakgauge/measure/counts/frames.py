"""The count frames: flat, additive across batches, and free of personal data, so the history may keep them."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

Counts = Mapping[str, pd.DataFrame]
Row = Mapping[str, object]

STATES = ("judged", "unjudged", "failed", "not_sampled")
_KEY, _LABEL = {"key": "int64"}, {"label": "str"}


def _counts(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "int32")


def _weights(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "float32")


_EVIDENCE = (
    _KEY
    | _counts("characters weighed unweighed rewritten reveals_values other_scope flagged_direct flagged_indirect")
    | _counts("labelled gold_unknown_kind gold_hidden_direct gold_hidden_indirect")
    | _counts("gold_leaked_direct gold_leaked_indirect")
    | _weights("hidden_direct hidden_indirect doubted_direct doubted_indirect repaired_direct repaired_indirect faint")
)
COLUMNS: dict[str, dict[str, str]] = {
    # Every record.
    "records": _KEY
    | dict.fromkeys((*STATES, "needs_human_review", "labelled"), "int8")
    | _counts("final covered leaked repairs")
    | dict.fromkeys(("entity_coverage", "verified_coverage"), "float64"),
    # A record's detections and the judge's candidates, by label.
    "labels": _KEY | _LABEL | _counts("detected covered leaked"),
    # Every labelled record.
    "gold": _KEY
    | _counts("support predicted correct token_support token_predicted token_correct")
    | _counts("spans hidden hidden_after_repair masked masked_in_gold leaks_found flags flags_right"),
    # A labelled record's entities, by the label they are scored as.
    "entities": _KEY | _LABEL | _counts("support predicted correct"),
    # A labelled record's gold spans, by their own place in the label tree, which no detector changes.
    "hidden": _KEY | _LABEL | _counts("spans hidden"),
    # A record with typed cells: its known mentions, and its `others` detections. `subject` is that one's first row.
    # With `in_gold`, the record's gold speaks for the label.
    "known": _KEY | _LABEL | _counts("subject mentions found leaked others in_gold"),
    # Every record that was anonymized: what the estimate is made from.
    "evidence": _EVIDENCE,
    # The labelled ones again, with only the kinds of value that the gold lacks.
    "beyond_gold": _EVIDENCE,
    # A record whose output is its original, although that holds an identifier.
    "unchanged": _KEY | _counts("row"),
    # Every record of a published run: its place in an order that follows from the originals alone.
    "originals": _KEY | _counts("rank"),
    # What needs no interval is summed over the batch.
    "totals": dict.fromkeys(("topic", "name", "detail"), "str") | {"count": "int64"},
}


def build_frame(name: str, rows: Sequence[Row]) -> pd.DataFrame:
    """A count that a row lacks is 0."""
    return pd.DataFrame(
        {column: pd.Series([row.get(column, 0) for row in rows], dtype=kind) for column, kind in COLUMNS[name].items()}
    )


def concatenate(counts: Iterable[Counts]) -> dict[str, pd.DataFrame]:
    """The batches' frames as one set."""
    batches = list(counts) or [{name: build_frame(name, []) for name in COLUMNS}]
    if len(batches) == 1:
        return dict(batches[0])
    return {name: pd.concat([batch[name] for batch in batches], ignore_index=True) for name in COLUMNS}


def totals(counts: Counts, topic: str) -> dict[tuple[str, str], int]:
    frame = counts["totals"]
    sums = frame[frame["topic"] == topic].groupby(["name", "detail"], as_index=False)[["count"]].sum()
    return {(name, detail): int(count) for name, detail, count in sums.itertuples(index=False)}


def totals_by_name(counts: Counts, topic: str) -> dict[str, int]:
    """For a topic whose rows have no detail."""
    return {name: count for (name, _), count in totals(counts, topic).items()}


def sums(frame: pd.DataFrame) -> dict[str, int]:
    """The total of each count column."""
    return {name: int(frame[name].sum()) for name in frame.columns if name != "key" and frame[name].dtype.kind == "i"}


def by_label(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(label): rows for label, rows in frame.groupby("label")}
