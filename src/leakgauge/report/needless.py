"""The masked values that are most often needless, as settings to paste."""

from dataclasses import dataclass
from pathlib import Path

from leakgauge.model.json_body import read_body
from leakgauge.model.json_values import to_json
from leakgauge.model.labels import is_direct
from leakgauge.model.spans import Span
from leakgauge.report.lines import RecordLine
from leakgauge.text.normalization import fold
from leakgauge.text.wording import counted, percent

_MOST_LISTED = 100
_MOST_KEPT = 20_000
_LONGEST_VALUE = 80
_SURELY_NEEDLESS = 0.8
_HEAD = """\
# These masked values most likely needed no masking. This file holds text from the records.
# Read each line before you paste it into your settings: an allowed value stays readable in every record.
# A doubtful one is commented out, and so is a name or another direct identifier. Remove the # if you are sure.
allow:
"""


@dataclass(slots=True)
class _Value:
    spelling: str
    is_direct: bool = False
    masks: int = 0
    needless: float = 0

    @property
    def is_risky(self) -> bool:
        return self.is_direct or self.needless < _SURELY_NEEDLESS * self.masks


class NeedlessValues:
    def __init__(self) -> None:
        self._values: dict[str, _Value] = {}

    def add(self, line: RecordLine) -> None:
        if not line["masks"]:
            return
        masks = (Span(one["start"], one["end"], one["label"], one["probability"]) for one in line["masks"])
        for mask, written in read_body(line["text"]).values_at(masks):
            if len(written) <= _LONGEST_VALUE and (folded := fold(written)):
                value = self._values.setdefault(folded, _Value(written))
                value.is_direct |= is_direct(mask.label)
                value.masks += 1
                value.needless += 1 - mask.score
        if len(self._values) > _MOST_KEPT:  # the rare ones would never be listed
            self._values = dict(sorted(self._values.items(), key=lambda pair: -pair[1].masks)[: _MOST_KEPT // 2])

    def write(self, path: Path) -> None:
        mostly_needless = (one for one in self._values.values() if one.needless > one.masks / 2)
        lines = [
            f"  {'# ' * one.is_risky}- {to_json(one.spelling)}"
            f"  # {counted(one.masks, 'mask')}, {percent(one.needless / one.masks)} needless\n"
            for one in sorted(mostly_needless, key=lambda one: -one.needless)[:_MOST_LISTED]
        ]
        path.write_text(_HEAD + "".join(lines), encoding="utf-8")
