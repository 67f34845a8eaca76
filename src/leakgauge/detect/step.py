"""The detect step: the detector's spans, joined with what the row and a reviewer know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from leakgauge.detect.detector import DetectionPipeline, Found
from leakgauge.detect.known.fields import as_read, mentions_beside_cells, with_typed_cells
from leakgauge.detect.known.spans import check_masks, with_known_values
from leakgauge.detect.mentions import find_mentions
from leakgauge.detect.reviewed import Corrections
from leakgauge.detect.settings import DetectorSettings
from leakgauge.llm.lister import LlmLister
from leakgauge.model.document import Document
from leakgauge.model.outcomes import Detection
from leakgauge.model.spans import Span, resolve_overlaps
from leakgauge.text.normalization import FoldedText
from leakgauge.text.search import ground
from leakgauge.text.view import NormalizedView


@dataclass(frozen=True, repr=False)
class Detectors:
    settings: DetectorSettings
    local: DetectionPipeline
    llm: LlmLister | None
    corrections: Corrections

    def detect(self, documents: Sequence[Document]) -> list[Detection | Exception]:
        proposed = self._propose(documents)
        due = [(one, spans) for one, spans in zip(documents, proposed, strict=True) if not isinstance(spans, Exception)]
        bodies, nested = [one.body for one, _ in due], all(one.is_nested for one, _ in due)
        found = iter(self.local.examine_bodies(bodies, [spans for _, spans in due], nested=nested))
        return [
            spans if isinstance(spans, Exception) else self._complete(document, next(found))
            for document, spans in zip(documents, proposed, strict=True)
        ]

    def _propose(self, documents: Sequence[Document]) -> list[list[Span] | Exception]:
        """Each place of each value that the LLM lists. One that the text does not hold gives none."""
        llm, scope = self.llm, self.settings.scope
        if not llm:
            return [[] for _ in documents]

        def propose(document: Document) -> list[Span]:
            body = document.body
            values = [replace(value, label=scope.shareable(value.label)) for value in llm.find(body.text)]
            return [
                body.to_source(Span(*place, value.candidate.label))
                for value in ground(FoldedText.of(body.text), values)
                for place in value.occurrences
            ]

        return llm.chat.for_each_record(documents, propose)

    def _complete(self, document: Document, found: Found) -> Detection:
        spans: Sequence[Span] = found.spans
        unaided: tuple[tuple[Span, bool], ...] = ()
        if document.known:
            body, sought = document.body, self._without_allowed(document)
            unaided = check_masks(sought, spans, self.settings.scope)
            spans = list(map(body.to_source, with_known_values(body.text, body.clip(spans), as_read(sought).known)))
        if document.marked:
            spans = self._with_marked(document, spans)
        spans = with_typed_cells(document, self.corrections.correct(document.text, spans))
        # Another model's scores would mean something else to the estimate's calibration.
        return Detection(spans, tuple(found.near_misses) if self.local.is_bundled else None, unaided)

    def _without_allowed(self, document: Document) -> Document:
        allow, text, matches = self.local.allow, document.text, self.local.allow.matches(document)
        mentions = mentions_beside_cells(document)
        known = tuple(
            one for one in mentions if not (allow.lists(text[one.start : one.end]) or matches.holds(one.span))
        )
        return document if known == document.known else replace(document, known=known)

    def _with_marked(self, document: Document, spans: Sequence[Span]) -> list[Span]:
        """What is personal by its place, such as the author, is hidden wherever the text mentions it."""
        view = NormalizedView(document.text)
        allowed = self.local.allow.places(document.text, view)
        mentions = list(find_mentions(view, list(map(view.from_original, document.marked))))
        parts = [part for span in allowed.drop_from(mentions) for part in view.to_original_parts(span)]
        return resolve_overlaps([*spans, *document.marked, *parts])
