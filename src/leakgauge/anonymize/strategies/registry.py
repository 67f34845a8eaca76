"""The list of the strategies that replace spans, and the types of settings that are derived from it."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field

from leakgauge.anonymize.strategies.annotate import Annotate
from leakgauge.anonymize.strategies.base import SpanStrategy
from leakgauge.anonymize.strategies.digest import Hash
from leakgauge.anonymize.strategies.encrypt import Encrypt
from leakgauge.anonymize.strategies.generalize import Generalize
from leakgauge.anonymize.strategies.mask import Mask
from leakgauge.anonymize.strategies.placeholder import Placeholder
from leakgauge.anonymize.strategies.redact import Redact
from leakgauge.anonymize.strategies.substitute import Substitute
from leakgauge.model.settings import Settings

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


def one_of(strategies: Iterable[type[Settings]]) -> Any:
    """The type of a setting that takes a strategy's name, or its settings with the name as `kind`."""
    return Annotated[reduce(or_, strategies), Field(discriminator="kind"), BeforeValidator(_name_as_settings)]


def _name_as_settings(value: object) -> object:
    return {"kind": value} if isinstance(value, str) else value


if TYPE_CHECKING:  # a type checker cannot follow a union that is built at run time
    ReplaceStrategy = SpanStrategy
    HidingStrategy = SpanStrategy
else:
    ReplaceStrategy = one_of(SPAN_STRATEGIES)
    HidingStrategy = one_of(strategy for strategy in SPAN_STRATEGIES if not strategy.reveals_values)
