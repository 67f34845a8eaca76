"""Which API key goes to which endpoint."""

import ipaddress
import os
from collections.abc import Callable
from urllib.parse import urlsplit

from leakgauge.errors import SettingsError
from leakgauge.llm.settings import ModelSettings

KEY_VARIABLE = "LEAKGAUGE_API_KEY"
ReadSecret = Callable[[str], str]


def is_openai(endpoint: str) -> bool:
    return f".{urlsplit(endpoint).hostname}".endswith(".api.openai.com")  # or a region's, as eu.api.openai.com


def is_loopback(endpoint: str) -> bool:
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
        if is_openai(model.endpoint) or is_loopback(model.endpoint):
            key = key or os.environ.get("OPENAI_API_KEY", "")
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(f"The API key of the model {alias!r} holds characters that no key has.")
    return key
