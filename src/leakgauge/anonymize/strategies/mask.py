"""One mask character for each of the value's."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy


class Mask(SpanStrategy):
    """Overwrite each character."""

    kind: Literal["mask"] = "mask"
    character: str = Field("*", min_length=1, max_length=1)
    """What to overwrite with."""
    keep_last: int = Field(0, ge=0)
    """How many letters and digits stay at the end. At most half of a value's ever do."""
    keep_separators: bool = False
    """Leave white space, hyphens, dots, slashes, colons, brackets and @ standing."""

    @property
    def safe_harbor_objection(self) -> str | None:
        return "keeps the last characters of a value" if self.keep_last else None

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return [self._mask(mention.value, self._keeps(mention)) for mention in mentions]

    def _keeps(self, mention: Mention) -> int:
        """A form shows no more than its cell does: nothing of the "Will" of Will Summer."""
        if mention.known is None:
            return self.keep_last
        form, whole = ([one.lower() for one in value if one.isalnum()] for value in (mention.value, mention.known))
        kept = min(self.keep_last, len(whole) // 2)
        return kept if form[-kept:] == whole[-kept:] else 0

    def _mask(self, value: str, keep_last: int) -> str:
        positions = [index for index, character in enumerate(value) if character.isalnum()]
        kept = min(keep_last, len(positions) // 2)
        cut = positions[-kept] if kept else len(value)
        masked = (
            character if self.keep_separators and (character.isspace() or character in "-./:()@") else self.character
            for character in value[:cut]
        )
        return "".join(masked) + value[cut:]
