"""Lists the sensitive values of a text without seeing what was detected."""

from collections.abc import Sequence

from leakgauge.outcomes import Candidate

_MODELS = ("dslim/distilbert-NER", "dslim/bert-base-NER")


class EmbeddedJudge:
    def __init__(self, model: str | None = None, *, detector: str = "default", audit: bool = False) -> None:
        self._model = model or next(name for name in _MODELS if name != detector)
        self.models: tuple[str, ...] = (self._model,)

    @property
    def revision(self) -> str:
        from leakgauge.classifier import describe_classifier

        return describe_classifier(self._model).revision

    def find(self, texts: Sequence[str]) -> list[list[Candidate]]:
        from leakgauge.classifier import load_classifier

        return [
            [Candidate(text[span.start : span.end], span.label, "The judge's model reads it as a name.") for span in spans]
            for text, spans in zip(texts, load_classifier(self._model).find(texts), strict=True)
        ]
