"""Derive a key for each purpose from the user's key."""

import hmac


def derive_key(key: bytes, purpose: str) -> bytes:
    """32 bytes that tell nothing about `key`, or about the key for another purpose."""
    return hmac.digest(key, f"leakgauge/v1/{purpose}".encode(errors="surrogatepass"), "sha256")
