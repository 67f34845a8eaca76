"""An HMAC of the value. It ignores Unicode form, spacing, the label, and letter case except in ids."""

import hmac
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from leakgauge.anonymize.strategies.base import Mention, RecordContext, SpanStrategy, checked_template
from leakgauge.storage.key import derive_key


class Hash(SpanStrategy):
    """Put an HMAC of the value in its place: the same in every record and run under one key."""

    needs_key = True

    kind: Literal["hash"] = "hash"
    template: Annotated[str, checked_template("digest")] = "[{LABEL}_{digest}]"
    """Must use {digest}; may use {label} and {LABEL}."""
    length: int = Field(16, ge=8, le=64)
    """Hexadecimal digits of the digest."""

    @property
    def safe_harbor_objection(self) -> str | None:
        return "writes a code that is derived from the value"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        key = derive_key(context.key, "hash")

        def digest(value: str) -> str:
            return hmac.digest(key, value.encode(errors="surrogatepass"), "sha256").hex()[: self.length]

        return [mention.fill(self.template, digest=digest(mention.identity)) for mention in mentions]
