"""The file of a saved result. Version 3 holds the outcomes field by field, so a field keeps its name."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from leakgauge.errors import InputError, StepError, describe
from leakgauge.formats.records.typed_paths import with_typed_places
from leakgauge.model.outcomes import LLM_STEP, RULES_STEP, Outcome
from leakgauge.pipeline.batches import from_stored, to_stored
from leakgauge.storage.files import write_atomically

FORMAT_VERSION = 3
_Rows = Mapping[str, list[dict[str, Any]]]
"""One document's rows, by the name of their frame."""


@dataclass(frozen=True, repr=False)
class SavedResult:
    outcomes: Sequence[Outcome]
    settings: dict[str, Any]
    usage: dict[str, Any]
    warnings: Mapping[str, Sequence[str]]
    with_validity: bool = False


def write_result(path: Path, result: SavedResult) -> None:
    stored = {"format_version": FORMAT_VERSION, **vars(result), "outcomes": list(map(to_stored, result.outcomes))}
    write_atomically(path, json.dumps(stored).encode())


def read_result(path: Path) -> SavedResult:
    from leakgauge.pipeline.schemas import validate_documents, validate_results

    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer leakgauge.")
        result: SavedResult = from_stored(SavedResult, stored) if "outcomes" in stored else _upgrade(stored)
        validate_documents(one.document for one in result.outcomes)
        for step in ("detection", "anonymized", "coverage"):
            done = {one.document.key: part for one in result.outcomes if (part := getattr(one, step))}
            validate_results(result.outcomes, done)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, StepError) as error:
        problem = describe(error)
    else:
        return result
    raise InputError(f"{path} cannot be read as a saved result: {problem}.")


def _upgrade(stored: Mapping[str, Any]) -> SavedResult:
    """Versions 1 and 2 hold each step's flat frames. A later step's frame replaces an earlier one of its name."""
    outcomes = []
    for batch in stored["batches"]:
        frames = {name: frame for part in batch.values() for name, frame in part["frames"].items()}
        failures = [("failures", part["frames"]["failures"]) for part in batch.values()]
        rows: dict[int, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
        for name, frame in (*((name, one) for name, one in frames.items() if name != "failures"), *failures):
            for cells in zip(*(column["values"] for column in frame.values()), strict=True):
                rows[cells[0]][name].append(dict(zip(frame, cells, strict=True)))
        outcomes += [_outcome(rows[key]) for key in frames["records"]["key"]["values"]]
    with_validity = any("validity" in batch for batch in stored["batches"])
    return SavedResult(outcomes, stored["settings"], stored["usage"], stored.get("warnings", {}), with_validity)


def _outcome(rows: _Rows) -> Outcome:
    """The columns of the frames are named as today's fields are, and pydantic passes over the others."""
    (record,) = rows["records"]
    failures = [one for one in rows["failures"] if one["step"] not in (RULES_STEP, LLM_STEP)]
    by_start = {span["start"]: span for span in rows["spans"]}
    document = record | {
        "gold": rows["gold"] if record["labelled"] else None,
        "error": next((one["reason"] for one in failures if one["step"] == "load"), None),
        "marked": rows["marked"],
        "cells": rows["cells"],
        "known": [one | {"cell": one | {"value": one["cell"]}} for one in rows["known"]],
    }
    document |= next(({"subject": one["subject"], "subject_row": one["first_row"]} for one in rows["subjects"]), {})
    document |= next(iter(rows["templates"]), {})
    detection = {
        "spans": rows["spans"],
        "near_misses": rows["near_misses"] if rows["scored"] else None,
        "unaided": [(one, one["found"]) for one in rows["unaided"]],
    }
    objections = [one | {"span": by_start[one["start"]]} for one in rows["objections"]]
    outcome: Outcome = from_stored(
        Outcome,
        {
            "document": document,
            "detection": detection if rows["detected"] else None,
            "anonymized": _anonymized(rows) if rows["anonymized"] else None,
            "judgement": _judgement(rows) if rows["judged"] else None,
            "coverage": _coverage(rows) if rows["coverage"] and rows["anonymized"] else None,
            "objections": objections if rows["checked"] else None,
            "ratings": next(({name: one[name] for name in one if name != "key"} for one in rows["ratings"]), None),
            "surrogates": _surrogates(rows),
            "personal_cells": [(one["column"], one["label"]) for one in rows["personal_cells"]],
            "failures": failures,
        },
    )
    return replace(outcome, document=with_typed_places(outcome.document))


def _anonymized(rows: _Rows) -> object:
    (output,) = rows["anonymized"]
    return output | {
        "edits": rows["edits"] if rows["edited"] and not output["rewritten"] else None,
        "cells": {one["column"]: one["text"] for one in rows["replaced_cells"]},
        "repaired_spans": rows["repairs"],
    }


def _judgement(rows: _Rows) -> object:
    suspicions = [one | {"span": one} for one in rows["suspicions"]]
    examined = next((one | {"suspicions": suspicions} for one in rows["examined"]), {})
    return rows["judged"][0] | examined | {"candidates": rows["candidates"]}


def _coverage(rows: _Rows) -> object:
    places = defaultdict(list)
    for one in rows["leaks"]:
        places[one["number"]].append((one["start"], one["end"]))
    weighed = {"doubts": rows["doubts"], "left_by_policy": [one["label"] for one in rows["left_by_policy"]]}
    return rows["coverage"][0] | {
        "findings": [one | {"occurrences": places[one["number"]]} for one in rows["findings"]],
        "evidence": next((one | weighed for one in rows["evidence"]), None),
    }


def _surrogates(rows: _Rows) -> object:
    pairs = rows["surrogates"]
    checks, verdicts = (
        [one | {"pair": pairs[one["number"]]} for one in rows[name]]
        for name in ("surrogate_checks", "surrogate_verdicts")
    )
    failure = next(
        ((one["step"], one["reason"]) for one in rows["failures"] if one["step"] in (RULES_STEP, LLM_STEP)), None
    )
    if not (rows["substituted"] or failure):
        return None
    return {
        "pairs": pairs,
        "checks": checks,
        "verdicts": verdicts if rows["surrogates_judged"] else None,
        "failure": failure,
    }
