"""A result has the ids that a run would publish."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from leakgauge.anonymize.screen.revealing import evidence_of, find_revealing_ids
from leakgauge.anonymize.screen.stand_ins import StandIns, id_warnings
from leakgauge.api.result import AnonymizerResult
from leakgauge.formats import names
from leakgauge.model.document import OWN_ID, Document
from leakgauge.pipeline.dag import RECORDS
from leakgauge.pipeline.load import to_batch
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.schemas.rows import read_outcomes
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.key import load_key


def without_revealing_ids(result: AnonymizerResult, config: AnonymizerConfig) -> tuple[AnonymizerResult, list[str]]:
    """With the warnings."""
    ids, column = find_revealing_ids(map(evidence_of, result.outcomes)), config.id_column or "id"
    is_typed = bool(names.matches(config.column_labels, column))  # its output is in the rows and the cells
    if not ids.first_rows or is_typed:
        return result, []
    if not config.whole_record and (config.id_column or names.matches(config.keep, column)):
        return result, id_warnings(ids, column, are_replaced=False)
    has_integers = any(isinstance(_own_id(one.document)[1], int) for one in result.outcomes)
    naming = StandIns.of_run(config, load_key() if config.needs_key else None, None, integer_ids=has_integers)
    stand_ins = naming.choose(ids)
    batches = [{**parts, RECORDS: _renamed(parts[RECORDS], stand_ins)} for parts in result.batches]
    renamed = AnonymizerResult(batches, result.settings, result.usage, result.warnings_by_stage)
    return renamed, id_warnings(ids, column, are_replaced=True)


def _renamed(loaded: Batch, stand_ins: Mapping[str, str]) -> Batch:
    def rename(document: Document) -> Document:
        if not (name := stand_ins.get(document.id)):
            return document
        path = _own_id(document)[0]
        return replace(document, id=name, extra={**document.extra, OWN_ID: [path, name]} if path else document.extra)

    return to_batch([rename(outcome.document) for outcome in read_outcomes(loaded)])


def _own_id(document: Document) -> Any:
    return document.extra.get(OWN_ID, (None, None))
