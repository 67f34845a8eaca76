"""A conversation's state as it travels: encrypted and authenticated, so that the service need store nothing."""

import base64
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from leakgauge.errors import InputError
from leakgauge.storage.key import derive_key

_VERSION = "v1"
_NONCE_BYTES = 16


class StateCipher:
    def __init__(self, key: bytes) -> None:
        self._cipher = AESSIV(derive_key(key, "state/mac") + derive_key(key, "state/ctr"))

    def encrypt(self, state: bytes) -> str:
        nonce = os.urandom(_NONCE_BYTES)
        body = nonce + self._cipher.encrypt(state, [_VERSION.encode(), nonce])
        return f"{_VERSION}.{base64.urlsafe_b64encode(body).decode()}"

    def decrypt(self, token: str) -> bytes:
        version, _, encoded = token.partition(".")
        if version != _VERSION:
            raise InputError("The state is not one that /mask returned, or it comes from a newer leakgauge.")
        try:
            body = base64.urlsafe_b64decode(encoded)
            return self._cipher.decrypt(body[_NONCE_BYTES:], [_VERSION.encode(), body[:_NONCE_BYTES]])
        except (InvalidTag, ValueError):
            raise InputError(
                "The state was changed, or was encrypted under another key. Give every copy the same LEAKGAUGE_KEY."
            ) from None
