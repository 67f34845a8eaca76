"""A token that the key turns back into the value."""

from collections.abc import Sequence
from typing import Literal

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy


class Encrypt(SpanStrategy):
    """Put the encrypted value in its place, for `leakgauge restore` to get back."""

    needs_key = True

    kind: Literal["encrypt"] = "encrypt"

    @property
    def safe_harbor_objection(self) -> str | None:
        return "writes a code that is derived from the value"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        from leakgauge.anonymize.tokens import TokenCipher

        cipher = TokenCipher(context.key)
        return [cipher.encrypt(mention.label, mention.value) for mention in mentions]
