"""LLM endpoints, the roles that they play, and which API key goes to which."""

import ipaddress
import os
from collections.abc import Callable
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, AliasChoices, Field, JsonValue, model_validator

from leakgauge.errors import SettingsError
from leakgauge.model.settings import Option, Settings

Role = Literal[
    "entity_coverage_judge",
    "detection_validity_judge",
    "entity_detector",
    "rewriter",
    "surrogate_writer",
    "rewrite_judge",
    "surrogate_judge",
]
FLAG_ALIAS = "judge"
"""The alias of the model that `judge_url` and `judge_model` name."""
# These roles are switched on by another setting, so the judge's model can stand in. The others are on when set.
_DEFAULT_TO_JUDGE: tuple[Role, ...] = ("detection_validity_judge", "rewriter", "surrogate_writer", "surrogate_judge")
SMALLEST_CONTEXT = 1024
KEY_VARIABLE = "LEAKGAUGE_API_KEY"
ReadSecret = Callable[[str], str]


def _check_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("must be an address such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("must hold no password and no query, since keys come from the environment")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


Url = Annotated[str, AfterValidator(_check_url)]


class ModelSettings(Settings):
    """One model on one OpenAI-compatible server."""

    endpoint: Url = Field(validation_alias=AliasChoices("endpoint", "url", "base_url"))
    """The base address, usually ending in /v1."""
    model: str = Field(min_length=1)
    """The model's name on that server."""
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The environment variable that holds the key."""
    api_key_secret: str | None = Field(default=None, pattern=r"^[a-z0-9-]+$")
    """The name of a Prefect Secret block that holds the key."""
    concurrency: int = Field(default=4, ge=1, le=512)
    """Requests in flight at once, over all batches and workers."""
    timeout: float = Field(default=120, gt=0)
    """Seconds to wait for a reply."""
    context_size: int = Field(default=8192, ge=SMALLEST_CONTEXT)
    """The tokens that the server holds for one request and its reply."""
    max_tokens: int | None = Field(default=None, ge=64)
    """The longest reply. A quarter of the context, and at most 8192, when unset."""
    temperature: float | None = Field(default=0, ge=0, le=2)
    """Left out if null, or if the server refuses it. So are top_p and seed."""
    top_p: float | None = Field(default=None, gt=0, le=1)
    """Nucleus sampling."""
    seed: int | None = None
    """The sampling seed, where the server takes one."""
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields of the request, such as one that switches thinking off."""
    input_price: float | None = Field(default=None, ge=0)
    """The price of a million prompt tokens."""
    output_price: float | None = Field(default=None, ge=0)
    """The price of a million reply tokens."""

    @property
    def reply_tokens(self) -> int:
        return self.max_tokens or min(self.context_size // 4, 8192)

    @property
    def identity(self) -> dict[str, JsonValue]:
        """The settings that can change an answer."""
        shaping = {"endpoint", "model", "context_size", "max_tokens", "temperature", "top_p", "seed", "extra_body"}
        return self.model_dump(mode="json", include=shaping)

    @model_validator(mode="after")
    def _leave_room_for_the_prompt(self) -> Self:
        if self.context_size - self.reply_tokens < 768:
            raise ValueError("max_tokens must leave at least 768 tokens of context_size for the prompt")
        return self


class Roles(Settings):
    """The alias of the model that plays each role."""

    entity_coverage_judge: str | None = None
    """Lists the sensitive values of the original text."""
    detection_validity_judge: str | None = None
    """Says whether each detection is right."""
    entity_detector: str | None = None
    """Detects entities, beside the local detector."""
    rewriter: str | None = None
    """Rewrites records."""
    surrogate_writer: str | None = None
    """Makes up surrogates."""
    rewrite_judge: str | None = None
    """Rates each rewrite."""
    surrogate_judge: str | None = None
    """Says whether each surrogate is fit for its value."""


class LlmSettings(Settings):
    models: dict[str, ModelSettings] = Field(default_factory=dict)
    """LLM endpoints by alias."""
    roles: Roles = Roles()
    """Which alias plays which role."""
    judge_url: Annotated[Url | None, Option("Judging", metavar="URL", form_title="Judge URL")] = None
    """An OpenAI-compatible endpoint to judge with. It is sent the original text, and the key in LEAKGAUGE_API_KEY."""
    judge_model: Annotated[str | None, Option("Judging", metavar="NAME", form_title="Judge model")] = Field(
        default=None, min_length=1
    )
    """The model's name at the judge's endpoint."""
    retries: int = Field(default=3, ge=0, le=10)
    """How often a batch is tried again after a transient error."""
    retry_delay: float = Field(default=1, ge=0)
    """Seconds before the first retry. It doubles each time."""

    def alias_for(self, role: Role) -> str | None:
        alias: str | None = getattr(self.roles, role)
        if role == "entity_coverage_judge":
            return alias or (FLAG_ALIAS if self.judge_url else None)
        return alias or (self.alias_for("entity_coverage_judge") if role in _DEFAULT_TO_JUDGE else None)

    def model_for(self, role: Role) -> ModelSettings | None:
        """`judge_url` and `judge_model` override the judge's alias, and leave its other settings."""
        alias = self.alias_for(role)
        if alias is None:
            return None
        model = self.models.get(alias)
        if getattr(self.roles, role) and role != "entity_coverage_judge":
            return model
        values = model.model_dump(exclude_unset=True) if model else {}
        if self.judge_url and self.judge_url != values.get("endpoint", self.judge_url):
            values |= {"api_key_env": None, "api_key_secret": None}  # that key was meant for another server
        flags = {"endpoint": self.judge_url, "model": self.judge_model}
        return ModelSettings(**values | {name: value for name, value in flags.items() if value})

    @model_validator(mode="after")
    def _check_model_references(self) -> Self:
        for role, alias in self.roles:
            if alias is not None and alias not in self.models:
                raise ValueError(f"the role {role} names an alias that is not under models")
        if not self.roles.entity_coverage_judge and bool(self.judge_url) != bool(self.judge_model):
            raise ValueError("judge_url and judge_model go together: give both --judge-url and --judge-model")
        return self

    @property
    def retry_delays(self) -> list[float]:
        return [self.retry_delay * 2**attempt for attempt in range(self.retries)]


def is_openai(endpoint: str) -> bool:
    return f".{urlsplit(endpoint).hostname}".endswith(".api.openai.com")  # or a region's, as eu.api.openai.com


def is_on_this_machine(endpoint: str) -> bool:
    host = urlsplit(endpoint).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address


def find_api_key(alias: str, model: ModelSettings, read_secret: ReadSecret, *, named_by_flag: bool) -> str:
    """Empty for a server that needs none."""
    if model.api_key_secret:
        key = read_secret(model.api_key_secret)
    elif model.api_key_env:
        key = os.environ.get(model.api_key_env, "")
        if not key.strip():
            raise SettingsError(f"The variable that api_key_env names for the model {alias!r} is not set.")
    else:
        key = os.environ.get(KEY_VARIABLE, "") if named_by_flag else ""
        if is_openai(model.endpoint) or is_on_this_machine(model.endpoint):
            key = key or os.environ.get("OPENAI_API_KEY", "")
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(f"The API key of the model {alias!r} holds characters that no key has.")
    return key
