"""A run's detect and anonymize steps, opened once for text that keeps coming: a pipe, a conversation or a service."""

from collections.abc import Iterable, Sequence

from leakgauge.errors import SettingsError
from leakgauge.formats.encodings import without_surrogates
from leakgauge.model import limits
from leakgauge.model.document import Document
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.dag import Node, run_steps
from leakgauge.pipeline.preflight import check_settings, list_warnings, open_context
from leakgauge.pipeline.steps import ANONYMIZE, DETECT
from leakgauge.plugins import Plugins
from leakgauge.settings import AnonymizerConfig


class LivePipeline:
    """Safe to share between threads. A document that fails has `failures` and no output, and costs no other its own."""

    def __init__(self, settings: AnonymizerConfig, plugins: Plugins | None = None) -> None:
        if settings.rewrites or settings.repairs:
            raise SettingsError("rewrite and repair need the judge, which reads files only. Use `leakgauge run`.")
        check_settings(settings, plugins=plugins)
        self.context = open_context(settings, judging=False, plugins=plugins)
        self.warnings = list_warnings(settings, judging=False, plugins=plugins)

    def detect(self, documents: Iterable[Document]) -> Sequence[Outcome]:
        return run_steps([Node(DETECT)], self.context, list(map(Outcome.of, documents)))

    def anonymize(self, documents: Iterable[Document]) -> Sequence[Outcome]:
        return run_steps([Node(ANONYMIZE)], self.context, self.detect(documents))


def documents_of(texts: Iterable[str]) -> list[Document]:
    return [_document(key, text) for key, text in enumerate(texts)]


def _document(key: int, text: str) -> Document:
    if len(text) > limits.TEXT_CHARACTERS:
        return Document(key, key + 1, "", "", error=f"The text {limits.too_long(limits.TEXT_CHARACTERS)}.")
    return Document(key, key + 1, "", without_surrogates(text))
