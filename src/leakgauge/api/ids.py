"""A result has the ids that a run would publish."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from leakgauge.api.result import AnonymizerResult
from leakgauge.app.dag import RECORDS
from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.records import OWN_ID, Record
from leakgauge.io.key import load_key
from leakgauge.io.tables import names
from leakgauge.results.ids.evidence import evidence_of
from leakgauge.results.ids.revealing import find_revealing_ids
from leakgauge.results.ids.stand_ins import StandIns, id_warnings
from leakgauge.runtime.schemas.batch import Batch
from leakgauge.runtime.schemas.rows import read_outcomes
from leakgauge.steps.load.step import to_batch


def without_revealing_ids(result: AnonymizerResult, config: AnonymizerConfig) -> tuple[AnonymizerResult, list[str]]:
    """With the warnings."""
    ids, column = find_revealing_ids(map(evidence_of, result.outcomes)), config.id_column or "id"
    is_typed = bool(names.matches(config.column_labels, column))  # its output is in the rows and the cells
    if not ids.first_rows or is_typed:
        return result, []
    if not config.whole_record and (config.id_column or names.matches(config.keep, column)):
        return result, id_warnings(ids, column, are_replaced=False)
    has_integers = any(isinstance(_own_id(one.record)[1], int) for one in result.outcomes)
    naming = StandIns.of_run(config, load_key() if config.needs_key else None, None, integer_ids=has_integers)
    stand_ins = naming.choose(ids)
    batches = [{**parts, RECORDS: _renamed(parts[RECORDS], stand_ins)} for parts in result.batches]
    renamed = AnonymizerResult(batches, result.settings, result.usage, result.warnings_by_stage)
    return renamed, id_warnings(ids, column, are_replaced=True)


def _renamed(loaded: Batch, stand_ins: Mapping[str, str]) -> Batch:
    def rename(record: Record) -> Record:
        if not (name := stand_ins.get(record.id)):
            return record
        path = _own_id(record)[0]
        return replace(record, id=name, extra={**record.extra, OWN_ID: [path, name]} if path else record.extra)

    return to_batch([rename(outcome.record) for outcome in read_outcomes(loaded)])


def _own_id(record: Record) -> Any:
    return record.extra.get(OWN_ID, (None, None))
