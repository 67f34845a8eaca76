"""Who may ask: anyone with the secret, or without one only the programs of this machine."""

import base64
import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from leakgauge.service.options import SECRET_VARIABLE
from leakgauge.service.refusals import ForeignOrigin, Unauthorized
from leakgauge.text.hosts import is_loopback


def check_access(path: str, headers: Headers, secret: str | None) -> None:
    if _is_from_another_site(headers):
        raise ForeignOrigin("Requests from other sites' pages are refused.")
    if secret is None:
        # A site can point its own name at this machine, and its pages then count as ours.
        if not _names_loopback(headers.get("host", "")):
            raise ForeignOrigin(f"Use localhost as the host name, or start the service with {SECRET_VARIABLE}.")
    elif path != "/health" and not hmac.compare_digest(_given_secret(headers), secret.encode()):
        raise Unauthorized("Send the secret as a bearer token, or as the password in http://leakgauge:SECRET@host.")


def _is_from_another_site(headers: Headers) -> bool:
    if (origin := headers.get("origin")) is not None:
        return origin.partition("://")[2] != headers.get("host")
    follows_link = headers.get("sec-fetch-mode") == "navigate"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _given_secret(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.encode()
    try:
        return base64.b64decode(credentials).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
