"""Presidio's operators: what is written in place of one value."""

import base64
import hashlib
import os
from typing import Annotated, Literal

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7
from pydantic import BaseModel, Field, field_validator

from leakgauge.service.refusals import Invalid

_BLOCK_BYTES = 16
_PADDING = PKCS7(8 * _BLOCK_BYTES)


def _encode(value: str) -> bytes:
    return value.encode(errors="surrogatepass")


class Replace(BaseModel):
    new_value: str | None = None

    def apply(self, value: str, entity_type: str) -> str:
        return self.new_value or f"<{entity_type}>"


class Redact(BaseModel):
    def apply(self, value: str, entity_type: str) -> str:
        return ""


class Keep(BaseModel):
    def apply(self, value: str, entity_type: str) -> str:
        return value


class Mask(BaseModel):
    masking_char: Annotated[str, Field(max_length=1)]
    chars_to_mask: int
    from_end: bool

    def apply(self, value: str, entity_type: str) -> str:
        count = max(0, min(self.chars_to_mask, len(value)))
        mask = self.masking_char * count
        return value[: len(value) - count] + mask if self.from_end else mask + value[count:]


class Hash(BaseModel):
    hash_type: Literal["sha256", "sha512"] = "sha256"
    salt: Annotated[bytes, Field(min_length=16)] | None = None

    def apply(self, value: str, entity_type: str) -> str:
        return hashlib.new(self.hash_type, _encode(value) + (self.salt or os.urandom(32))).hexdigest()


class _Keyed(BaseModel):
    key: bytes

    @field_validator("key")
    @classmethod
    def _fits_aes(cls, key: bytes) -> bytes:
        if len(key) not in (16, 24, 32):
            raise Invalid("Invalid input, key must be of length 128, 192 or 256 bits")
        return key

    def _cipher(self, vector: bytes) -> Cipher[modes.CBC]:
        return Cipher(algorithms.AES(self.key), modes.CBC(vector))


class Encrypt(_Keyed):
    def apply(self, value: str, entity_type: str) -> str:
        vector = os.urandom(_BLOCK_BYTES)
        padder, encryptor = _PADDING.padder(), self._cipher(vector).encryptor()
        encrypted = encryptor.update(padder.update(_encode(value)) + padder.finalize()) + encryptor.finalize()
        return base64.urlsafe_b64encode(vector + encrypted).decode()


class Decrypt(_Keyed):
    def apply(self, value: str, entity_type: str) -> str:
        try:
            token = base64.urlsafe_b64decode(value)
            unpadder, decryptor = _PADDING.unpadder(), self._cipher(token[:_BLOCK_BYTES]).decryptor()
            padded = decryptor.update(token[_BLOCK_BYTES:]) + decryptor.finalize()
            return (unpadder.update(padded) + unpadder.finalize()).decode(errors="surrogatepass")
        except ValueError:
            raise Invalid("Invalid input, a value cannot be decrypted with this key") from None


Operator = Replace | Redact | Keep | Mask | Hash | Encrypt | Decrypt
ANONYMIZERS: dict[str, type[Operator]] = {
    "encrypt": Encrypt,
    "hash": Hash,
    "keep": Keep,
    "mask": Mask,
    "redact": Redact,
    "replace": Replace,
}
DEANONYMIZERS: dict[str, type[Operator]] = {"decrypt": Decrypt, "deanonymize_keep": Keep}
