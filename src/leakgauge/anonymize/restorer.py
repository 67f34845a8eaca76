"""Puts the values back in place of the tokens of a text or a JSON value."""

import re
from collections.abc import Callable, Iterator, Mapping

from leakgauge.anonymize.tokens import TOKEN, Secret, TokenCipher, TokenError
from leakgauge.model.body import Body, Field
from leakgauge.model.document import Edit, apply_edits
from leakgauge.model.json_body import read_body
from leakgauge.model.json_values import from_json, unescape
from leakgauge.model.spans import Span


class Restorer:
    """A token that cannot be decrypted stays, and is handed to `on_failure`."""

    def __init__(self, key: bytes, on_failure: Callable[[TokenError], None]) -> None:
        self._cipher = TokenCipher(key)
        self._on_failure = on_failure
        self.restored = 0

    def text(self, text: str) -> str:
        return apply_edits(text, self.edits(text)) if re.search(r"(?i): ?enc\d", text) else text

    def edits(self, text: str) -> list[Edit]:
        if (body := read_body(text)).is_structured:
            return [edit for leaf in body.fields for edit in self._edits(body, leaf)]
        opened = ((token, self._open(token)) for token in TOKEN.finditer(text))
        return [Edit(*token.span(), "", _written(secret, 0)) for token, secret in opened if secret]

    def value(self, value: object) -> object:
        """Strings and keys at any depth. A string that is the token of a number becomes that number."""
        if isinstance(value, Mapping):
            return self._members(value)
        if isinstance(value, list | tuple):
            return [self.value(item) for item in value]
        if not isinstance(value, str):
            return value
        if token := TOKEN.fullmatch(value):
            secret = self._open(token)
            return value if not secret else from_json(secret.written) if secret.is_number else _written(secret, 0)
        return self.text(value)

    def _members(self, members: Mapping[object, object]) -> dict[object, object]:
        restored: dict[object, object] = {}
        for key, item in members.items():
            name = self.text(key) if isinstance(key, str) else key
            if name != key and (name in members or name in restored):
                self._on_failure(TokenError("A key stays encrypted, as its object already has that key."))
                name = key
            restored[name] = self.value(item)
        return restored

    def _edits(self, body: Body, leaf: Field) -> Iterator[Edit]:
        for token in TOKEN.finditer(leaf.value):
            if secret := self._open(token):
                quote = int(secret.is_number and leaf.kind == "string" and token[0] == leaf.value)
                place = body.to_source(Span(leaf.start + token.start() - quote, leaf.start + token.end() + quote, ""))
                yield Edit(place.start, place.end, "", _written(secret, leaf.depth))

    def _open(self, token: re.Match[str]) -> Secret | None:
        try:
            secret = self._cipher.decrypt(token)
        except TokenError as error:
            self._on_failure(error)
            return None
        self.restored += 1
        return secret


def _written(secret: Secret, depth: int) -> str:
    """A token may have been moved out of its JSON. No escape is ever added: a token may hold its own."""
    return unescape(secret.written, max(secret.depth - depth, 0))
