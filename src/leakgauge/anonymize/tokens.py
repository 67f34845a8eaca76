"""The tokens of the encrypt strategy: `[LABEL:enc1:BASE32]`.

Version 1 holds three bytes that name the key, then the AES-256-SIV ciphertext of the value, padded to a multiple of
16 bytes to blur its length. The label is authenticated with it. SIV needs no nonce, so equal values give equal tokens.

Version 2 is for a value in JSON that is a number or has escapes. Its plaintext is the depth, a byte that is 1 for a
number, and the value as it was written.
"""

import base64
import re
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.padding import PKCS7

from leakgauge.errors import InputError
from leakgauge.storage.key import derive_key

_OPENING, _CLOSING = "(<{【［〔（⟦⟨〈《«", ")>}】］〕）⟧⟩〉》»"
# Wider than what `encrypt` writes. An LLM may change the brackets and the letter case, or escape them for Markdown,
# and a token that was cut short or edited is reported rather than passed over.
TOKEN = re.compile(
    rf"(?:(?P<escaped>\\\[)(?=[\w\\: ]++(?<=\\)\])|(?P<square>\[)|(?P<other>[{_OPENING}])(?=[\w\\: ]++[{_CLOSING}]))?"
    r"(?(square) ?|(?(other) ?|(?<![^\W_])(?=[^\W_][\w\\]{0,99}+:)))"
    r"(?P<label>(?:\w|\\_)*+): ?enc(?P<version>[0-9]++): ?"
    r"(?P<body>(?(square)[^\W_]*+|[^\W_]{20,}+))"
    rf"(?(escaped)\\\]|(?(other) ?[{_CLOSING}]|(?(square)(?: ?\])?)))",
    re.IGNORECASE,
)
_PADDING = PKCS7(128)


class TokenError(InputError):
    """A token cannot be turned back into its value."""


class Secret(NamedTuple):
    """What a token holds."""

    written: str
    depth: int = 0
    """How many JSON strings of its cell it lay in, and so how often it is escaped."""
    is_number: bool = False


class TokenCipher:
    def __init__(self, key: bytes) -> None:
        self._cipher = AESSIV(derive_key(key, "encrypt/mac") + derive_key(key, "encrypt/ctr"))
        self._key_id = derive_key(key, "encrypt/id")[:3]

    def encrypt(self, label: str, value: str | Secret) -> str:
        name = re.sub(r"\W", "_", label.upper())
        version, header = ("1", b"") if isinstance(value, str) else ("2", bytes([value.depth, value.is_number]))
        plain = header + (value if isinstance(value, str) else value.written).encode(errors="surrogatepass")
        padder = _PADDING.padder()
        padded = padder.update(plain) + padder.finalize()
        body = self._key_id + self._cipher.encrypt(padded, _associated_data(name, version))
        return f"[{name}:enc{version}:{base64.b32encode(body).decode().rstrip('=')}]"

    def decrypt(self, token: re.Match[str]) -> Secret:
        """What a match of `TOKEN` holds."""
        version, label = token["version"], token["label"].replace("\\", "").upper()
        if version not in ("1", "2"):
            raise TokenError("A token was written by a newer leakgauge.")
        damaged = TokenError("A token is damaged: it was edited or cut short.")
        try:
            body = base64.b32decode(token["body"] + "=" * (-len(token["body"]) % 8), casefold=True)
        except ValueError:
            raise damaged from None
        if len(body) <= len(self._key_id):
            raise damaged
        try:
            padded = self._cipher.decrypt(body[len(self._key_id) :], _associated_data(label, version))
        except (InvalidTag, ValueError):
            if body.startswith(self._key_id):
                raise damaged from None
            raise TokenError("A token was encrypted under another key: use the key of the run that wrote it.") from None
        unpadder = _PADDING.unpadder()
        plain = unpadder.update(padded) + unpadder.finalize()
        if version == "1":
            return Secret(plain.decode(errors="surrogatepass"))
        return Secret(plain[2:].decode(errors="surrogatepass"), plain[0], bool(plain[1]))


def _associated_data(label: str, version: str) -> list[bytes]:
    return [f"{label}:enc{version}".encode()]
