"""A value that a reviewer hides in the text must not stay in an id."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from leakgauge.anonymize.screen.revealing import IdEvidence, find_revealing_ids, hidden_values
from leakgauge.anonymize.screen.stand_ins import StandIns
from leakgauge.detect.reviewed import Corrections
from leakgauge.formats.anonymized import published_id
from leakgauge.formats.tables.layout import Layout
from leakgauge.report.lines import RecordLine, record_of
from leakgauge.report.places import masks_of
from leakgauge.review.index import read_lines


@dataclass(frozen=True, repr=False)
class CorrectedIds:
    naming: StandIns
    stand_ins: dict[str, str]

    @classmethod
    def of(cls, records: Path, corrections: Corrections, naming: StandIns) -> "CorrectedIds":
        """The stand-ins that the run chose stay, since the text may not be the only reason for them."""
        of_run: dict[str, str] = {}

        def evidence() -> Iterator[IdEvidence]:
            for line in read_lines(records):
                if "anonymized_id" in line:
                    of_run[line["id"]] = line["anonymized_id"]
                masks = corrections.correct(line["text"], masks_of(line))
                yield IdEvidence(line["row"], line["id"], hidden_values(record_of(line), masks))

        return cls(naming, naming.choose(find_revealing_ids(evidence())) | of_run)

    def of_line(self, line: RecordLine) -> str | int | None:
        return published_id(Layout(integer_ids=self.naming.integer_ids), record_of(line), self.stand_ins)

    def may_be_of(self, published: object, line: RecordLine) -> bool:
        """Whether the run or an earlier correction may have written this in place of the line's id."""
        return bool(line["id"]) and self.naming.may_stand_for(str(published), line["id"])
