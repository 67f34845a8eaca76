"""Masks what is sent to an LLM turn by turn, and restores its replies."""

import json
import re
from collections.abc import Iterable, Iterator

from leakgauge.errors import RecordError
from leakgauge.pipeline.live import LivePipeline, documents_of


class Conversation:
    def __init__(self, pipeline: LivePipeline, state: bytes | None = None) -> None:
        self._pipeline = pipeline
        self._values: dict[str, str] = json.loads(state)["values"] if state else {}

    def mask(self, text: str) -> str:
        (outcome,) = self._pipeline.anonymize(documents_of([text]))
        if not outcome.anonymized:
            raise RecordError("The text could not be masked.")
        for edit in outcome.anonymized.edits or ():
            self._values.setdefault(edit.text, text[edit.start : edit.end])
        return outcome.anonymized.text

    def restore(self, text: str) -> str:
        pattern = "|".join(map(re.escape, sorted(self._values, key=len, reverse=True)))
        return re.sub(pattern, lambda found: self._values[found[0]], text) if pattern else text

    def restore_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        yield self.restore("".join(chunks))

    def dump(self) -> bytes:
        return json.dumps({"version": 1, "values": self._values}).encode()
