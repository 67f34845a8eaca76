"""A result has the ids that a run would publish."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from leakgauge.anonymize.screen.revealing import evidence_of, find_revealing_ids
from leakgauge.anonymize.screen.stand_ins import StandIns, id_warnings
from leakgauge.formats import names
from leakgauge.model.document import OWN_ID, Document
from leakgauge.model.outcomes import Outcome, releasing_bodies
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.key import load_key


def without_revealing_ids(outcomes: Sequence[Outcome], config: AnonymizerConfig) -> tuple[Sequence[Outcome], list[str]]:
    """With the warnings."""
    ids, column = find_revealing_ids(map(evidence_of, releasing_bodies(outcomes))), config.id_column or "id"
    is_typed = bool(names.matches(config.column_labels, column))  # its output is in the rows and the cells
    if not ids.first_rows or is_typed:
        return outcomes, []
    if not config.whole_record and (config.id_column or names.matches(config.keep, column)):
        return outcomes, id_warnings(ids, column, are_replaced=False)
    has_integers = any(isinstance(_own_id(one.document)[1], int) for one in outcomes)
    naming = StandIns.of_run(config, load_key() if config.needs_key else None, None, integer_ids=has_integers)
    stand_ins = naming.choose(ids)
    renamed = [replace(one, document=_renamed(one.document, stand_ins)) for one in outcomes]
    return renamed, id_warnings(ids, column, are_replaced=True)


def _renamed(document: Document, stand_ins: Mapping[str, str]) -> Document:
    if not (name := stand_ins.get(document.id)):
        return document
    path = _own_id(document)[0]
    return replace(document, id=name, extra={**document.extra, OWN_ID: [path, name]} if path else document.extra)


def _own_id(document: Document) -> Any:
    return document.extra.get(OWN_ID, (None, None))
