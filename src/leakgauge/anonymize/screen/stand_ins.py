"""What is published in place of a revealing id. Equal ids get the same, and different ones never do."""

from dataclasses import dataclass

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.screen.revealing import RevealingIds
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.model.document import JSON_COLUMN, Document
from leakgauge.model.json_values import from_json
from leakgauge.model.metrics import Provenance
from leakgauge.model.spans import Span
from leakgauge.text.values import as_integer

_LABEL = "identifier"
_DISTINCT_STRATEGIES = ("hash", "encrypt")


@dataclass(frozen=True, repr=False)
class StandIns:
    replacer: Replacer | None
    """None unless the run's strategy tells values apart. The id's first row then names it."""
    prefix: str
    integer_ids: bool

    @classmethod
    def of_run(
        cls, settings: StrategySettings, key: bytes | None, run: Provenance | None, *, integer_ids: bool
    ) -> "StandIns":
        """Each run of a series counts its rows anew, and their outputs end up side by side."""
        is_distinct = settings.strategy_for(_LABEL).kind in _DISTINCT_STRATEGIES
        prefix = f"run-{run.run.id[:8]}-row-" if run and run.incremental else "row-"
        return cls(Replacer(settings, key) if is_distinct else None, prefix, integer_ids)

    def choose(self, ids: RevealingIds) -> dict[str, str]:
        chosen: dict[str, str] = {}
        taken: set[str] = set()
        for name, row in ids.first_rows.items():
            stand_in = self._pseudonym(name) or f"{self.prefix}{row}"
            while stand_in in taken or stand_in in ids.ordinary:
                stand_in = f"{stand_in}_{row}"
            taken.add(chosen.setdefault(name, stand_in))
        return chosen

    def may_stand_for(self, published: str, name: str) -> bool:
        return published.startswith(self._pseudonym(name) or self.prefix)

    def _pseudonym(self, name: str) -> str | None:
        if not self.replacer:
            return None
        if self.integer_ids and as_integer(name) is not None:  # so that restoring gives a number
            number = Document(0, 0, "", f"[{name}]", JSON_COLUMN)
            return str(from_json(self.replacer.anonymize(number, [Span(1, len(name) + 1, _LABEL)]).text)[0])
        return self.replacer.apply(name, [Span(0, len(name), _LABEL)])


def id_warnings(ids: RevealingIds, column: str, *, are_replaced: bool) -> list[str]:
    if not (count := len(ids.first_rows)):
        return []
    cells, labels = "1 id" if count == 1 else f"{count:,} ids", ", ".join(sorted(ids.labels))
    if are_replaced:
        return [
            f"Replaced {cells} that would give away personal data ({labels}). For pseudonyms that join across "
            "files, give the id column a label and the strategy hash."
        ]
    return [
        f"Personal data ({labels}) is published in {cells} of the id column {column!r} that you named, and no "
        "figure counts it. Give the column a label, or take the ids from another."
    ]
