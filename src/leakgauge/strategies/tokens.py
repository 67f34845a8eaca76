"""The tokens of the encrypt strategy: `[LABEL:enc1:BASE32]`.

Version 1 holds three bytes that name the key, then the AES-256-SIV ciphertext of the value, padded to a multiple of
16 bytes to blur its length. The label is authenticated with it. SIV needs no nonce, so equal values give equal tokens.
"""

import base64
import re

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.padding import PKCS7

from leakgauge.errors import InputError
from leakgauge.strategies.keys import derive_key

# Wider than what `encrypt` writes, so that a token that was cut short or edited is reported rather than passed over.
TOKEN = re.compile(r"\[(?P<label>\w*):enc(?P<version>[0-9]+):(?P<body>\w*)(?P<close>\]?)", re.IGNORECASE)
_VERSION = "1"
_PADDING = PKCS7(128)


class TokenError(InputError):
    """A token cannot be turned back into its value."""


class TokenCipher:
    def __init__(self, key: bytes) -> None:
        self._cipher = AESSIV(derive_key(key, "encrypt/mac") + derive_key(key, "encrypt/ctr"))
        self._key_id = derive_key(key, "encrypt/id")[:3]

    def encrypt(self, label: str, value: str) -> str:
        name = re.sub(r"\W", "_", label.upper())
        padder = _PADDING.padder()
        padded = padder.update(value.encode(errors="surrogatepass")) + padder.finalize()
        body = self._key_id + self._cipher.encrypt(padded, _associated_data(name))
        return f"[{name}:enc{_VERSION}:{base64.b32encode(body).decode().rstrip('=')}]"

    def decrypt(self, token: re.Match[str]) -> str:
        """The value in a match of `TOKEN`."""
        if token["version"] != _VERSION:
            raise TokenError("A token was written by a newer leakgauge.")
        damaged = TokenError("A token is damaged: it was edited or cut short.")
        try:
            body = base64.b32decode(token["body"] + "=" * (-len(token["body"]) % 8))
        except ValueError:
            raise damaged from None
        if not token["close"] or len(body) <= len(self._key_id):
            raise damaged
        try:
            padded = self._cipher.decrypt(body[len(self._key_id) :], _associated_data(token["label"]))
        except (InvalidTag, ValueError):
            if body.startswith(self._key_id):
                raise damaged from None
            raise TokenError("A token was encrypted under another key: use the key of the run that wrote it.") from None
        unpadder = _PADDING.unpadder()
        return (unpadder.update(padded) + unpadder.finalize()).decode(errors="surrogatepass")


def _associated_data(label: str) -> list[bytes]:
    return [f"{label}:enc{_VERSION}".encode()]
