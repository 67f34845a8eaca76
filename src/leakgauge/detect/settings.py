"""What to look for, and the user's own additions to the detector."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, StringConstraints, field_validator, model_validator

from leakgauge.model.labels import Scope, canonical, resolve
from leakgauge.model.policies import POLICIES, STANDARD
from leakgauge.model.settings import REPLACING, Option, Settings


def _text_as_tuple(value: object) -> object:
    return (value,) if isinstance(value, str) else value


_Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"[^\W_]")]
_Value = Annotated[str, StringConstraints(pattern=r"\S")]
_Values = Annotated[tuple[_Value, ...], BeforeValidator(_text_as_tuple)]
_POLICY_HELP = " ".join(f"`{name}` hides {policy.help}." for name, policy in POLICIES.items())

if TYPE_CHECKING:  # a type checker cannot follow choices that are built at run time
    PolicyName = str
else:
    PolicyName = Literal[tuple(POLICIES)]

BUILT_IN_DETECTORS = ("default", "rules")
_SAMPLE = "Nora Vance, nora@example.org, +1 617 555 0126. "
_SECONDS_FOR_SAMPLE = 5


class AllowedPattern(Settings):
    pattern: str = Field(min_length=1, repr=False)
    """A regular expression. Where it has a group named `value`, only that group is allowed."""


def _item_as_tuple(value: object) -> object:
    return (value,) if isinstance(value, dict | AllowedPattern) else _text_as_tuple(value)


class DetectorSettings(Settings):
    policy: Annotated[PolicyName, Option("Anonymizing", commands=(*REPLACING, "audit"), form_title="Policy")] = Field(
        default=STANDARD.name, description=f"What to hide, `{STANDARD.name}` by default. {_POLICY_HELP}"
    )
    entity_labels: Annotated[
        tuple[_Name, ...] | None,
        Option(
            "Anonymizing",
            commands=(*REPLACING, "audit"),
            name="labels",
            value_type=str,
            metavar="A,B",
            form_title="Labels",
        ),
    ] = Field(default=None, min_length=1, validation_alias=AliasChoices("entity_labels", "labels"))
    """Look only for these labels, such as `person,email`, and the finer labels under them."""
    label_aliases: dict[_Name, _Name] = Field(default={})
    """Your own names for labels, each with the label that it stands for."""
    detector: Annotated[str, Option("Anonymizing", commands=(*REPLACING, "fetch"), form_title="Detector")] = Field(
        default="default", min_length=1
    )
    """`default`, `rules` (no model), an installed plug-in's name, or a token classifier's folder or Hugging Face id."""
    allow: Annotated[tuple[_Value | AllowedPattern, ...], BeforeValidator(_item_as_tuple)] = Field(
        default=(), repr=False
    )
    """Values that stay in the text, in any letter case. An item `{pattern: REGEX}` keeps what lies inside a match."""
    public_people: _Values = Field(default=(), repr=False)
    """More widely known people, whom the policy `direct` leaves unless the text treats them as private."""
    deny: _Values | dict[_Name, _Values] = Field(default=(), repr=False)
    """Values that are always masked, in any letter case: a list, or a list for each label."""
    patterns: dict[_Name, _Values] = Field(default={}, repr=False)
    """Regular expressions for each label. Where one has a group named `value`, only that group is masked."""
    thresholds: dict[_Name, Annotated[float, Field(gt=0, le=1)]] = Field(default={})
    """The least score at which a label, or a label's children, is masked."""

    @property
    def scope(self) -> Scope:
        labels = tuple(dict.fromkeys(canonical(name, self.label_aliases) for name in self.entity_labels or ()))
        return Scope(labels or None, POLICIES[self.policy], self.public_people)

    @field_validator("entity_labels", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        if isinstance(value, set | frozenset):
            return sorted(value, key=str)  # a set's order differs between processes, and so would the cache key
        return [name for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_patterns(self) -> Self:
        for label, patterns in self.patterns.items():
            for number, pattern in enumerate(patterns, 1):
                if not _compiles(pattern):
                    raise ValueError(f"pattern {number} of {label!r} is not a regular expression")
        for number, item in enumerate(self.allow, 1):
            if isinstance(item, AllowedPattern) and (fault := _fault_of_allowed(item.pattern)):
                raise ValueError(f"the pattern in item {number} of allow {fault}")
        return self

    @model_validator(mode="after")
    def _check_thresholds(self) -> Self:
        """Reject a misspelt label, which would be ignored. Only the built-in detectors' labels are known."""
        if self.detector in BUILT_IN_DETECTORS:
            named = (*self.patterns, *self.scope.named, *(self.deny if isinstance(self.deny, dict) else ()))
            own = {canonical(name) for name in named}
            for name in self.thresholds:
                if not resolve(name, self.label_aliases) and canonical(name) not in own:
                    raise ValueError(f"thresholds names {name!r}, which is not a label")
        return self


def _compiles(pattern: str) -> bool:
    import regex

    try:
        regex.compile(pattern)
    except regex.error:
        return False
    return True


def _fault_of_allowed(pattern: str) -> str | None:
    """One that leaves nothing of a name, an address and a number to mask would allow any text."""
    import regex

    if not _compiles(pattern):
        return "is not a regular expression"
    for sample in (_SAMPLE, _SAMPLE * 25):
        try:
            rest = regex.sub(pattern, "", sample, timeout=_SECONDS_FOR_SAMPLE)
        except TimeoutError:
            return "takes too long on an ordinary sentence"
        if not any(map(str.isalnum, rest)):
            return "would allow everything"
    return None
