"""Masks what is sent to an LLM turn by turn, and restores its replies."""

import secrets
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from threading import Lock

from leakgauge.anonymize.conversation.forms import StandIn
from leakgauge.anonymize.conversation.memory import Memory, State
from leakgauge.anonymize.conversation.passages import digest_of
from leakgauge.anonymize.conversation.replacer import ConversationReplacer
from leakgauge.anonymize.conversation.replies import restore_pieces
from leakgauge.anonymize.conversation.spans import Turn
from leakgauge.anonymize.step import asks_for_surrogates, by_strategies
from leakgauge.anonymize.strategies import Placeholder
from leakgauge.anonymize.tokens import TOKEN
from leakgauge.detect.allow import AllowList
from leakgauge.errors import FATAL_ERRORS, RecordError, describe
from leakgauge.formats.encodings import without_surrogates
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.spans import Span
from leakgauge.pipeline.live import LivePipeline, documents_of
from leakgauge.storage.files import write_atomically


class Conversation:
    """A value keeps its stand-in over all turns. `state` is what `dump` gave, and holds the values in the clear."""

    def __init__(self, pipeline: LivePipeline, state: bytes | None = None) -> None:
        self._pipeline = pipeline
        self._settings = settings = pipeline.context.settings
        if "strategy" not in settings.model_fields_set:  # what is redacted could not be restored
            self._settings = settings.model_copy(update={"strategy": Placeholder()})
        self._lock = Lock()
        self._detected: dict[str, list[Span]] = {}  # the history is often sent again with each turn
        self._open(State(version=1, seed=secrets.token_hex(16)) if state is None else State.read(state))

    def mask(self, text: str) -> str:
        """Raises a RecordError if the text cannot be masked, and then remembers nothing of it."""
        (document,) = documents_of([text])
        if document.error:
            raise RecordError(document.error)
        digest = digest_of(document.text)
        with self._lock:
            is_masked = any(one.digest == digest for one in self._memory.state.masked)
            if not is_masked and digest not in self._detected:
                self._detected[digest] = self._detect(document)
            before = self._memory.state.snapshot()
            try:
                masked = self._mask(document, self._detected.get(digest, []))
            except BaseException as error:
                self._open(before)
                if isinstance(error, FATAL_ERRORS) or not isinstance(error, Exception):
                    raise
                raise RecordError(f"The text failed in anonymize: {describe(error)}") from None
            if masked != document.text:
                self._memory.state.masked.add(self._memory.passage(masked))
            return masked

    def restore(self, text: str) -> str:
        """The text with the values in place of this conversation's stand-ins."""
        return "".join(self.restore_stream([text]))

    def restore_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """Pieces that add up to what `restore` gives for the whole reply."""
        chunks, heard = tee(chunks)
        yield from restore_pieces(self._memory.forms, chunks)
        if self._settings.substitutes:  # the reply may come back as a part of the history
            reply = without_surrogates("".join(heard))
            with self._lock:
                if any(self._memory.forms.find(reply)):
                    self._memory.state.replies.add(self._memory.passage(reply))

    def dump(self) -> bytes:
        with self._lock:
            return self._memory.state.model_dump_json().encode()

    def save(self, path: str | Path) -> None:
        """Write the state to a file that only its owner can read, for `Anonymizer.load_conversation`."""
        write_atomically(Path(path).expanduser(), self.dump())

    def _open(self, state: State) -> None:
        self._memory = Memory(state)
        self._replacer = ConversationReplacer(self._settings, self._pipeline.context.key, self._memory)

    @cached_property
    def _allow(self) -> AllowList:
        return AllowList(self._settings.allow)

    def _detect(self, document: Document) -> list[Span]:
        (outcome,) = self._pipeline.detect([document])
        for failure in outcome.failures:
            raise RecordError(f"The text failed in {failure.step}: {failure.reason}")
        return list(outcome.entities)

    def _mask(self, document: Document, detected: list[Span]) -> str:
        """Nothing is detected in a text that it wrote itself, but a value that it has since learnt is masked there."""
        body, memory = document.body, self._memory
        turn = Turn(body, memory)
        memory.note_text(turn.real_text, every_word=self._settings.substitutes)
        spans = turn.spans(body.clip(self._replacer.unmasked(document.text, detected)), self._allow)
        writer = self._pipeline.context.chat("surrogate_writer") if asks_for_surrogates(self._settings) else None
        replace_spans = by_strategies(self._settings, self._pipeline.context.key, writer, self._replacer)
        anonymized = replace_spans(document, list(map(body.to_source, spans)))
        self._note_tokens(document, anonymized)
        memory.forms.sort()
        return anonymized.text

    def _note_tokens(self, document: Document, anonymized: Anonymized) -> None:
        """In JSON, a number or a value with escapes is encrypted anew, as it was written."""
        for edit in anonymized.edits or () if document.body.is_structured else ():
            if token := TOKEN.search(edit.text):
                for _, value in document.body.values_at([Span(edit.start, edit.end, edit.label)]):
                    self._memory.add(StandIn(token[0], value, edit.label, "code"))
