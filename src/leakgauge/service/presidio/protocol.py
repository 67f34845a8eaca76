"""The requests and replies of Presidio's routes. Keys that are not listed here are ignored, as they are there."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from leakgauge.service.refusals import Refusal

OperatorsByType = dict[str, dict[str, Any]]
"""For an entity type or `DEFAULT`, the operator's `type` and its parameters."""
Score = Annotated[float, Field(allow_inf_nan=False)]
_TEXT = "Write to ana@example.org."
_PLACE = {"start": 9, "end": 24, "entity_type": "EMAIL_ADDRESS", "score": 1}


def _example(**required: Any) -> ConfigDict:
    """A missing field may have a default here, so that it can be refused in Presidio's words."""
    schema: dict[str, Any] = {"examples": [{"text": _TEXT, **required}], "required": ["text", *required]}
    return ConfigDict(json_schema_extra=schema, use_attribute_docstrings=True)


class Unanswerable(Refusal):
    """The client's mistake, for which Presidio's analyzer has the status of a failure."""

    status = 500


class Pattern(BaseModel):
    regex: str
    score: Annotated[float, Field(ge=0, le=1)]


class AdHocRecognizer(BaseModel):
    supported_entity: Annotated[str, Field(min_length=1, max_length=200)]
    supported_language: str | None = None
    patterns: list[Pattern] | None = None
    deny_list: list[str] | None = None
    deny_list_score: Annotated[float, Field(ge=0, le=1)] = 1.0
    context: list[str] | None = None
    global_regex_flags: int | None = None


class AnalyzeRequest(BaseModel):
    model_config = _example(language="en")

    text: str | list[str] | None = None
    language: str | None = None
    """A code such as en. Any supported one reads all the supported languages."""
    entities: Annotated[list[str] | None, Field(max_length=500)] = None  # each is compared with every span
    """Only these types, of those in /supportedentities."""
    score_threshold: Score | None = None
    """What the service finds by itself scores at least 0.9."""
    allow_list: list[str] | None = None
    allow_list_match: Literal["exact", "regex"] | None = None
    regex_flags: int | None = None
    context: list[str] | None = None
    ad_hoc_recognizers: list[AdHocRecognizer] | None = None
    return_decision_process: bool | None = None

    @property
    def texts(self) -> list[str]:
        return [self.text] if isinstance(self.text, str) else self.text or []

    @property
    def recognizers(self) -> list[AdHocRecognizer]:
        """The ad hoc ones that are for its language and its entities."""
        return [
            one
            for one in self.ad_hoc_recognizers or ()
            if one.supported_language in (None, self.language)
            and (not self.entities or one.supported_entity in self.entities)
        ]


class Entity(BaseModel):
    start: NonNegativeInt
    end: NonNegativeInt
    entity_type: Annotated[str, Field(min_length=1)]
    score: Score | None = None


class ScoredEntity(Entity):
    score: Score


class Explanation(BaseModel):
    recognizer: str
    original_score: float
    score: float


class AnalyzerResult(ScoredEntity):
    analysis_explanation: Explanation | None = None


class AnonymizeRequest(BaseModel):
    model_config = _example(analyzer_results=[_PLACE])

    text: str = ""
    analyzer_results: list[ScoredEntity]
    anonymizers: OperatorsByType | None = None


class DeanonymizeRequest(BaseModel):
    model_config = _example(anonymizer_results=[_PLACE], deanonymizers={"DEFAULT": {"type": "deanonymize_keep"}})

    text: str = ""
    anonymizer_results: list[Entity] | None = None
    deanonymizers: OperatorsByType | None = None


class Item(Entity):
    """Its offsets are those in the reply's text."""

    text: str
    operator: str


class Rewritten(BaseModel):
    text: str
    items: list[Item]
    """From the last to the first."""
