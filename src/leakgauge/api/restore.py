"""Get the values of the encrypt strategy back, in the calling process."""

from typing import Any, overload

from leakgauge.anonymize.restorer import Restorer
from leakgauge.anonymize.tokens import TokenError
from leakgauge.errors import InputError
from leakgauge.storage.key import key_from_secret, load_key


@overload
def restore(data: str, *, key: str | None = None, strict: bool = True) -> str: ...
@overload
def restore(data: object, *, key: str | None = None, strict: bool = True) -> Any: ...
def restore(data: object, *, key: str | None = None, strict: bool = True) -> Any:
    """A string, or lists and dicts of them, with the values in place of the tokens.

    `key` is what LEAKGAUGE_KEY would hold; by default that variable, else the key file. A token that is damaged or
    under another key raises an InputError, or stays as it is where `strict` is false.
    """
    if not (data is None or isinstance(data, str | list | tuple | dict | int | float)):
        raise InputError("restore takes a string, a list or a dict. For a file, use `leakgauge restore`.")
    failures: list[TokenError] = []
    restorer = Restorer(load_key(create=False) if key is None else key_from_secret(key), failures.append)
    restored = restorer.text(data) if isinstance(data, str) else restorer.value(data)
    if failures and strict:
        raise failures[0]
    return restored
