"""Each frame's pandera schema. `key` names the record in all of them."""

from collections.abc import Sequence
from typing import get_args

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

from leakgauge.model.outcomes import Problem, Source, Verdict


def _frame(unique: Sequence[str] | None, checks: Sequence[Check] = (), **columns: Column) -> DataFrameSchema:
    return DataFrameSchema(
        {"key": Column("int64"), **columns},
        unique=None if unique is None else ["key", *unique],
        checks=list(checks),
        strict=True,
        ordered=True,
    )


def _text() -> Column:
    return Column("string")


def _count() -> Column:
    return Column("int64", Check.ge(0))


def _share(*, nullable: bool = False) -> Column:
    return Column("float64", Check.in_range(0, 1), nullable=nullable)


def _flag() -> Column:
    return Column("bool")


def _rating() -> Column:
    return Column("int64", Check.in_range(1, 5))


def _never_overlap(spans: pd.DataFrame) -> "pd.Series[bool]":
    return (spans["key"] != spans["key"].shift()) | (spans["start"] >= spans["end"].shift())


_NOT_EMPTY = Check(lambda spans: spans["start"] < spans["end"], name="spans are not empty")
_DISJOINT = [
    _NOT_EMPTY,
    Check(lambda spans: spans["key"].is_monotonic_increasing, name="spans are in record order"),
    Check(_never_overlap, name="spans do not overlap"),
]


def _final_spans() -> DataFrameSchema:
    return _scored_spans(_DISJOINT, value=_text())


def _scored_spans(checks: Sequence[Check], **more: Column) -> DataFrameSchema:
    return _frame(None, checks, start=_count(), end=_count(), label=_text(), score=_share(), **more)


def _surrogate_checks() -> DataFrameSchema:
    """`number` counts the record's rows in `surrogates`."""
    return _frame(["number", "check"], number=_count(), check=_text(), passed=_flag(), reasoning=_text())


def _weight() -> Column:
    return Column("float64", Check.ge(0))


SCHEMAS: dict[str, DataFrameSchema] = {
    "records": _frame((), row=_count(), id=_text(), text=_text(), column=_text(), labelled=_flag(), extra=_text()),
    "gold": _frame(None, start=_count(), end=_count(), label=_text(), needs_masking=_flag()),
    "marked": _scored_spans([_NOT_EMPTY]),
    "cells": _frame(None, column=_text(), label=_text(), value=_text(), traits=_count()),
    "known": _frame(
        None,
        _DISJOINT,
        start=_count(),
        end=_count(),
        certain=_flag(),
        column=_text(),
        label=_text(),
        cell=_text(),
        traits=_count(),
    ),
    "subjects": _frame((), subject=_text(), first_row=_count()),
    "templates": _frame((), template=_text()),
    "failures": _frame(["step"], step=_text(), reason=_text(), transient=_flag()),
    "detected": _frame(()),
    "spans": _final_spans(),
    "unaided": _frame(None, _DISJOINT, start=_count(), end=_count(), label=_text(), found=_flag()),
    "scored": _frame(()),
    "near_misses": _scored_spans([_NOT_EMPTY]),
    "anonymized": _frame((), text=_text(), rewritten=_flag(), needs_human_review=_flag(), repairs=_count()),
    "edited": _frame(()),
    "edits": _frame(None, _DISJOINT, start=_count(), end=_count(), label=_text(), text=_text()),
    "replaced_cells": _frame(["column"], column=_text(), text=_text()),
    "judged": _frame((), sampled=_flag()),
    "candidates": _frame(None, value=_text(), label=_text(), reasoning=_text()),
    "examined": _frame((), second_opinion=_flag()),
    "suspicions": _scored_spans([_NOT_EMPTY], source=Column("string", Check.isin(get_args(Source)))),
    "evidence": _frame(
        (),
        hidden_direct=_weight(),
        hidden_indirect=_weight(),
        flagged_direct=_count(),
        flagged_indirect=_count(),
        reveals_values=_flag(),
        other_scope=_flag(),
    ),
    "doubts": _scored_spans(_DISJOINT),
    "left_by_policy": _frame(None, label=_text()),
    "coverage": _frame((), n_final=_count(), entity_coverage=_share(), verified_coverage=_share(nullable=True)),
    "findings": _frame(
        ["number"],
        number=_count(),
        value=_text(),
        label=_text(),
        reasoning=_text(),
        verdict=Column("string", Check.isin(get_args(Verdict))),
    ),
    "leaks": _frame(None, [_NOT_EMPTY], number=_count(), start=_count(), end=_count()),
    "repairs": _final_spans(),
    "checked": _frame(()),
    "objections": _frame(
        ["start"], start=_count(), problem=Column("string", Check.isin(get_args(Problem))), reasoning=_text()
    ),
    "screened": _frame(()),
    "personal_cells": _frame(None, column=_text(), label=_text()),
    "ratings": _frame((), privacy=_rating(), meaning=_rating(), style=_rating()),
    "substituted": _frame(()),
    "surrogates": _frame(None, label=_text(), value=_text(), surrogate=_text()),
    "surrogate_checks": _surrogate_checks(),
    "surrogates_judged": _frame(()),
    "surrogate_verdicts": _surrogate_checks(),
}
