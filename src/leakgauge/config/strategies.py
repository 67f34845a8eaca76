"""How detected values are hidden: the strategies, and which label gets which."""

from collections.abc import Callable, Mapping
from string import Formatter
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from leakgauge.config.options import Option
from leakgauge.core import labels
from leakgauge.core.settings import Settings


def _template_with(*required: str) -> Callable[[str], str]:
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

    return check


class Redact(Settings):
    """Put the label in place of the value."""

    kind: Literal["redact"] = "redact"
    """Names the strategy."""
    template: Annotated[str, AfterValidator(_template_with())] = "[REDACTED_{LABEL}]"
    """May use {label} and {LABEL}."""


class Placeholder(Settings):
    """Number the entities of each record, so that a reader can tell them apart."""

    kind: Literal["placeholder"] = "placeholder"
    """Names the strategy."""
    template: Annotated[str, AfterValidator(_template_with("number"))] = "[{LABEL}_{number}]"
    """Must use {number}; may use {label} and {LABEL}."""


class Annotate(Settings):
    """Keep the value and mark it, for review. The output is not anonymous."""

    kind: Literal["annotate"] = "annotate"
    """Names the strategy."""
    template: Annotated[str, AfterValidator(_template_with("value"))] = "<{value}, {label}>"
    """Must use {value}; may use {label} and {LABEL}."""


class Mask(Settings):
    """Overwrite each character."""

    kind: Literal["mask"] = "mask"
    """Names the strategy."""
    character: str = Field("*", min_length=1, max_length=1)
    """What to overwrite with."""
    keep_last: int = Field(0, ge=0)
    """How many letters and digits stay at the end. At most half of a value's ever do."""
    keep_separators: bool = False
    """Leave white space, hyphens, dots, slashes, colons, brackets and @ standing."""


class Hash(Settings):
    """Put an HMAC of the value in its place: the same in every record and run under one key."""

    kind: Literal["hash"] = "hash"
    """Names the strategy."""
    template: Annotated[str, AfterValidator(_template_with("digest"))] = "[{LABEL}_{digest}]"
    """Must use {digest}; may use {label} and {LABEL}."""
    length: int = Field(16, ge=8, le=64)
    """Hexadecimal digits of the digest."""


class Substitute(Settings):
    """Put a realistic surrogate of the same type and format in place of the value."""

    kind: Literal["substitute"] = "substitute"
    """Names the strategy."""
    use_llm: bool = False
    """Ask an LLM for the surrogates. It is sent the values. One that fails the checks comes from Faker instead."""
    instructions: str | None = None
    """What the LLM should heed, such as "keep names in their language"."""
    date_shift: Literal["record", "key"] = "record"
    """Move dates by an offset of each record's own, or by one for all records, which one known date gives away."""

    @model_validator(mode="after")
    def _instructions_need_a_reader(self) -> Self:
        if self.instructions and not self.use_llm:
            raise ValueError("instructions are for an LLM: set use_llm as well")
        return self


class Encrypt(Settings):
    """Put the encrypted value in its place, for `leakgauge restore` to get back."""

    kind: Literal["encrypt"] = "encrypt"
    """Names the strategy."""


def _from_name(value: object) -> object:
    return {"kind": value} if isinstance(value, str) else value


_Hiding = Redact | Placeholder | Mask | Hash | Substitute | Encrypt
HidingStrategy = Annotated[_Hiding, Field(discriminator="kind"), BeforeValidator(_from_name)]
ReplaceStrategy = Annotated[_Hiding | Annotate, Field(discriminator="kind"), BeforeValidator(_from_name)]


class Rewrite(Settings):
    """Have an LLM rewrite the whole record."""

    kind: Literal["rewrite"] = "rewrite"
    """Names the strategy."""
    protect: str | None = None
    """What a reader must not be able to learn."""
    preserve: str | None = None
    """What the text must still convey."""
    max_repairs: int = Field(2, ge=0)
    """How often a rewrite that leaks is sent back."""
    replace: HidingStrategy = Placeholder()
    """How direct identifiers are hidden before the model sees the text."""


Strategy = Annotated[
    Redact | Placeholder | Annotate | _Hiding | Rewrite, Field(discriminator="kind"), BeforeValidator(_from_name)
]
_NAMES = tuple(one.model_fields["kind"].default for one in get_args(get_args(Strategy)[0]))


class StrategySettings(Settings):
    """The run's strategy, and the exceptions to it."""

    strategy: Annotated[
        Strategy,
        Option("Anonymizing", commands=("run", "preview"), value_type=str, choices=_NAMES, form_title="Strategy"),
    ] = Redact()
    """How entities are hidden. By default they are redacted."""
    label_strategies: dict[str, ReplaceStrategy] = Field(default_factory=dict)
    """Another strategy for some labels. A parent's holds for its children, unless they have their own."""

    @model_validator(mode="after")
    def _check_label_strategies(self) -> Self:
        if len(self._by_label()) < len(self.label_strategies):
            raise ValueError("label_strategies names one label twice, under different names")
        if self.rewrites and self.reveals_values:
            raise ValueError("annotate keeps the values, so it cannot be combined with rewrite")
        return self

    @property
    def rewrites(self) -> bool:
        return isinstance(self.strategy, Rewrite)

    @property
    def replace_strategies(self) -> tuple[ReplaceStrategy, ...]:
        """All that may be applied to a span, the default first."""
        default = self.strategy.replace if isinstance(self.strategy, Rewrite) else self.strategy
        return (default, *self.label_strategies.values())

    @property
    def needs_key(self) -> bool:
        return any(isinstance(one, Hash | Substitute | Encrypt) for one in self.replace_strategies)

    @property
    def reveals_values(self) -> bool:
        """Whether the output holds detected values in full, and so must stay private."""
        return any(isinstance(one, Annotate) for one in self.replace_strategies)

    def strategy_for(self, label: str) -> ReplaceStrategy:
        """What replaces a span with this canonical label; in rewrite mode, before the model sees the text."""
        chosen = self._by_label()
        return chosen.get(label) or chosen.get(labels.root(label)) or self.replace_strategies[0]

    def _by_label(self) -> dict[str, ReplaceStrategy]:
        # The run's settings combine this model with the one that holds the user's aliases.
        aliases: Mapping[str, str] | None = getattr(self, "label_aliases", None)
        return {labels.canonical(name, aliases): one for name, one in self.label_strategies.items()}
