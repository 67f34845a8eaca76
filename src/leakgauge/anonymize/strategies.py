"""The ways to hide a value. To add one, write its class and list it in `SPAN_STRATEGIES`.

The settings import these classes, and so does `--help`: a strategy imports a slow library inside `replace`.
"""

import hmac
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from string import Formatter
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.anonymize.placeholders import number_entities
from leakgauge.model.settings import Settings
from leakgauge.storage.key import derive_key


class SpanStrategy(Settings):
    """A strategy's settings, and how it replaces a value."""

    needs_key: ClassVar[bool] = False
    reveals_values: ClassVar[bool] = False
    """Whether the output holds detected values in full, and so must stay private."""

    kind: str
    """The strategy's name. A subclass narrows it to a Literal with a default."""

    @property
    def safe_harbor_objection(self) -> str | None:
        """What it does that Safe Harbor does not allow, to follow the strategy's name in a sentence."""
        return None

    @abstractmethod
    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        """A replacement for each mention. They come from one record, distinct and in reading order."""


def _checked_template(*required: str) -> AfterValidator:
    """Accept a template that uses each required field, and no others but {label} and {LABEL}."""
    allowed = ("label", "LABEL", *required)

    def check(template: str) -> str:
        try:
            fields = [field for field in Formatter().parse(template) if field[1] is not None]
        except ValueError:
            raise ValueError("the template has an unmatched brace; write {{ or }} for a literal one") from None
        if any(name not in allowed or spec or conversion for _, name, spec, conversion in fields):
            raise ValueError(f"the template may use only {', '.join(f'{{{name}}}' for name in allowed)}")
        for name in required:
            if all(field[1] != name for field in fields):
                raise ValueError(f"the template must use {{{name}}}")
        return template

    return AfterValidator(check)


class Redact(SpanStrategy):
    """Put the label in place of the value."""

    kind: Literal["redact"] = "redact"
    template: Annotated[str, _checked_template()] = "[REDACTED_{LABEL}]"
    """May use {label} and {LABEL}."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return [mention.fill(self.template) for mention in mentions]


class Placeholder(SpanStrategy):
    """Number the entities of each record, so that a reader can tell them apart."""

    kind: Literal["placeholder"] = "placeholder"
    template: Annotated[str, _checked_template("number")] = "[{LABEL}_{number}]"
    """Must use {number}; may use {label} and {LABEL}."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        numbers = number_entities(mentions, context, self.template)
        return [one.fill(self.template, number=number) for one, number in zip(mentions, numbers, strict=True)]


class Annotate(SpanStrategy):
    """Keep the value and mark it, for review. The output is not anonymous."""

    reveals_values = True

    kind: Literal["annotate"] = "annotate"
    template: Annotated[str, _checked_template("value")] = "<{value}, {label}>"
    """Must use {value}; may use {label} and {LABEL}."""

    @property
    def safe_harbor_objection(self) -> str | None:
        return "keeps the value"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        return [mention.fill(self.template, value=mention.value) for mention in mentions]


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


class Hash(SpanStrategy):
    """Put an HMAC of the value in its place: the same in every record and run under one key."""

    needs_key = True

    kind: Literal["hash"] = "hash"
    template: Annotated[str, _checked_template("digest")] = "[{LABEL}_{digest}]"
    """Must use {digest}; may use {label} and {LABEL}."""
    length: int = Field(16, ge=8, le=64)
    """Hexadecimal digits of the digest."""

    @property
    def safe_harbor_objection(self) -> str | None:
        return "writes a code that is derived from the value"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        """The digest ignores Unicode form, spacing, the label, and letter case except in ids."""
        key = derive_key(context.key, "hash")

        def digest(value: str) -> str:
            return hmac.digest(key, value.encode(errors="surrogatepass"), "sha256").hex()[: self.length]

        return [mention.fill(self.template, digest=digest(mention.identity)) for mention in mentions]


class Substitute(SpanStrategy):
    """Put a realistic surrogate of the same type and format in place of the value."""

    needs_key = True

    kind: Literal["substitute"] = "substitute"
    use_llm: bool = False
    """Ask an LLM for the surrogates. It is sent the values. One that fails the checks comes from Faker instead."""
    instructions: str | None = None
    """What the LLM should heed, such as "keep names in their language"."""
    date_shift: Literal["record", "key"] = "record"
    """Move dates by an offset of each record's or subject's own, or by one for all, which one known date gives away."""
    day_first: bool | None = None
    """Whether 03/05/2019 is the 3rd of May. A typed column's own cells decide where they can."""
    language: str | None = None
    """The language of the surrogates, such as `en`, in place of each record's own. A name then has one surrogate."""

    @field_validator("language")
    @classmethod
    def _check_language(cls, code: str | None) -> str | None:
        if code is not None:
            from leakgauge.text.languages import PROFILES

            if code not in PROFILES:
                raise ValueError(f"the language must be one of {', '.join(PROFILES)}")
        return code

    @model_validator(mode="after")
    def _check_instructions(self) -> Self:
        if self.instructions and not self.use_llm:
            raise ValueError("instructions are for an LLM: set use_llm as well")
        return self

    @property
    def safe_harbor_objection(self) -> str | None:
        return "derives a surrogate from the value, and shifts dates and ages"

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        from leakgauge.anonymize.surrogates.record import choose_surrogates

        return choose_surrogates(
            mentions, context, one_shift=self.date_shift == "key", language=self.language, day_first=self.day_first
        )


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


class Generalize(SpanStrategy):
    """Put its year in place of a date, a band in place of an age, and a prefix in place of a postcode."""

    kind: Literal["generalize"] = "generalize"
    template: Annotated[str, _checked_template()] = "[REDACTED_{LABEL}]"
    """For any other value, and for one that cannot be read with certainty. May use {label} and {LABEL}."""
    safe_harbor: bool = False
    """Leave no more than Safe Harbor allows. The policy `hipaa` sets it."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        from leakgauge.anonymize.generalize import generalize

        return [
            generalize(mention, context.text, safe_harbor=self.safe_harbor) or mention.fill(self.template)
            for mention in mentions
        ]


SPAN_STRATEGIES: tuple[type[SpanStrategy], ...] = (
    Redact,
    Placeholder,
    Annotate,
    Mask,
    Hash,
    Substitute,
    Encrypt,
    Generalize,
)


def name_of(strategy: type[Settings]) -> str:
    return str(strategy.model_fields["kind"].default)


def _one_of(strategies: Iterable[type[Settings]]) -> Any:
    """The type of a setting that takes a strategy's name, or its settings with the name as `kind`."""
    return Annotated[reduce(or_, strategies), Field(discriminator="kind"), BeforeValidator(_name_as_settings)]


def _name_as_settings(value: object) -> object:
    return {"kind": value} if isinstance(value, str) else value


if TYPE_CHECKING:  # a type checker cannot follow a union that is built at run time
    ReplaceStrategy = SpanStrategy
    HidingStrategy = SpanStrategy
else:
    ReplaceStrategy = _one_of(SPAN_STRATEGIES)
    HidingStrategy = _one_of(strategy for strategy in SPAN_STRATEGIES if not strategy.reveals_values)


# It works on whole records, so it has a step of its own.
class Rewrite(Settings):
    """Have an LLM rewrite the whole record."""

    kind: Literal["rewrite"] = "rewrite"
    protect: str | None = None
    """What a reader must not be able to learn."""
    preserve: str | None = None
    """What the text must still convey."""
    max_repairs: int = Field(2, ge=0)
    """How often a rewrite that leaks is sent back."""
    replace: HidingStrategy = Placeholder()
    """How direct identifiers are hidden before the model sees the text."""


_STRATEGIES: tuple[type[Settings], ...] = (*SPAN_STRATEGIES, Rewrite)
STRATEGY_NAMES = tuple(map(name_of, _STRATEGIES))

if TYPE_CHECKING:
    Strategy = SpanStrategy | Rewrite
else:
    Strategy = _one_of(_STRATEGIES)
