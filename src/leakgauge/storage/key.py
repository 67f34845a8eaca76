"""The user's key, and the keys that are derived from it."""

import hashlib
import hmac
import os
import re
import secrets
from pathlib import Path

from filelock import FileLock

from leakgauge.errors import SettingsError, describe
from leakgauge.storage.files import home, private_folder

KEY_VARIABLE = "LEAKGAUGE_KEY"
MIN_SECRET_LENGTH = 16
_FILE_FORMAT = re.compile(r"leakgauge-key-v1:[0-9a-f]{64}")


def load_key(*, create: bool = True) -> bytes:
    """The key from LEAKGAUGE_KEY, else from the key file, which is made on first use."""
    if (secret := os.environ.get(KEY_VARIABLE)) is not None:
        return key_from_secret(secret)
    path = home() / "key"
    try:
        if not path.exists():
            if not create:
                raise SettingsError(f"There is no key: set {KEY_VARIABLE}, or put the run's key file at {path}.")
            _create_key_file(path)
        secret = path.read_text(encoding="ascii", errors="replace").strip()
    except OSError as error:
        raise SettingsError(f"The key file {path} cannot be used: {describe(error)}.") from None
    return key_from_secret(_upgraded(secret, path))


def _upgraded(line: str, path: Path) -> str:
    """A key file's line in today's format, which so far is the only one. The key is derived from all of it."""
    if not _FILE_FORMAT.fullmatch(line):
        raise SettingsError(f"The key file {path} is damaged or from a newer leakgauge. Put back a copy of it.")
    return line


def key_from_secret(secret: str) -> bytes:
    """The key for a passphrase, or for the line of a key file."""
    secret = secret.strip()
    if len(secret) < MIN_SECRET_LENGTH:
        raise SettingsError(
            f"The key ({KEY_VARIABLE} or its Prefect secret) must have at least {MIN_SECRET_LENGTH} characters."
        )
    # Slow on purpose: anyone who knows one value and its hash can test guesses at a passphrase.
    return hashlib.scrypt(secret.encode(errors="surrogatepass"), salt=b"leakgauge-key-v1", n=2**14, r=8, p=1, dklen=32)


def derive_key(key: bytes, purpose: str) -> bytes:
    """32 bytes that tell nothing about `key`, or about the key for another purpose."""
    return hmac.digest(key, f"leakgauge/v1/{purpose}".encode(errors="surrogatepass"), "sha256")


def key_fingerprint(key: bytes) -> str:
    """Changes with the key, and is safe to store."""
    return derive_key(key, "fingerprint").hex()[:32]


def _create_key_file(path: Path) -> None:
    draft = private_folder(path.parent) / ".key.part"
    with FileLock(path.with_name(".key.lock"), mode=0o600):
        if path.exists():
            return
        draft.touch(mode=0o600)
        with draft.open("w", encoding="ascii") as file:
            file.write(f"leakgauge-key-v1:{secrets.token_hex(32)}\n")
            file.flush()
            os.fsync(file.fileno())  # if a crash lost the key, nothing encrypted with it could be restored
        draft.replace(path)
