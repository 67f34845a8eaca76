"""The order in which a paragraph's runs are read."""

from dataclasses import dataclass, field
from typing import Literal

from leakgauge.io.documents.draft import Section
from leakgauge.io.documents.template import marker

Change = Literal["kept", "inserted", "deleted"]


@dataclass(repr=False)
class Paragraph:
    """With tracked deletions it is read twice, as it is and as it was. Run together, neither wording makes sense."""

    section: Section
    _items: list[tuple[int | str, Change]] = field(default_factory=list)
    """Slots, and the tabs and breaks between them."""

    def add(self, text: str, change: Change, spelling: str | None = None) -> str:
        slot = self.section.draft.new_slot(text, spelling=spelling)
        if slot is None:
            return ""
        self._items.append((slot, change))
        return marker(slot, "text")

    def gap(self, text: str, change: Change) -> None:
        self._items.append((text, change))

    def close(self, separator: str) -> None:
        self._read("deleted", separator)
        if any(change == "deleted" for _, change in self._items):
            self._read("inserted", "\n")

    def _read(self, without: Change, separator: str) -> None:
        self.section.separate(separator)
        for item, change in self._items:
            if change == without:
                continue
            if isinstance(item, str):
                self.section.context(item)
            else:
                self.section.place(item)
