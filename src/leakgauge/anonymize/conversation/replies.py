"""Puts the values back into a reply as it arrives."""

import json
import re
from collections.abc import Iterable, Iterator

from leakgauge.anonymize.conversation.forms import LOOK_BEHIND, Forms
from leakgauge.model.json_values import escape

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_BETWEEN_STRINGS = frozenset("0123456789+-.E,:truefalsn")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


class JsonPosition:
    """Follows a text to tell whether its end lies in JSON, which may stand amid prose or in a string of other JSON."""

    def __init__(self) -> None:
        self._leave()

    def _leave(self) -> None:
        self._open = 0
        self._last = ""
        self._has_strings = self._escapes = False
        self._string: JsonPosition | None = None

    def read(self, text: str) -> None:
        if self._open or "{" in text or "[" in text:
            for character in text:
                if self._string:
                    self._read_in_string(self._string, character)
                elif not character.isspace():
                    self._read_syntax(character)

    def write(self, value: str) -> str:
        """The value as it has to be written here."""
        if self._string:
            return escape(self._string.write(value), 1)
        needs_quotes = self._has_strings and self._last in (":", ",", "[") and not _NUMBER.fullmatch(value)
        return json.dumps(value, ensure_ascii=False) if needs_quotes else value

    def _read_in_string(self, string: "JsonPosition", character: str) -> None:
        if self._escapes:
            self._escapes = False
            string.read(_ESCAPED.get(character, character))
        elif character == "\\":
            self._escapes = True
        elif character == '"':
            self._string = None
        elif character == "\n":
            self._leave()
        else:
            string.read(character)

    def _read_syntax(self, character: str) -> None:
        if character in "{[":
            self._open += 1
        elif character in "}]" and self._open > 1:
            self._open -= 1
        elif character == '"' and self._open and self._last in ("{", "[", ",", ":"):
            self._string, self._has_strings = JsonPosition(), True
        elif character not in _BETWEEN_STRINGS:
            self._leave()
        self._last = character


def restore_pieces(forms: Forms, chunks: Iterable[str]) -> Iterator[str]:
    """Only an ending that may still become a stand-in waits for the next chunk."""
    position, before, waiting = JsonPosition(), "", ""

    def release(chunk: str, *, may_go_on: bool) -> str:
        nonlocal before, waiting
        text, done, pieces = before + waiting + chunk, len(before), []
        stop = len(text)
        for place in forms.find(text, done, may_go_on=may_go_on):
            if not place.stand_in:
                stop = place.start
            elif place.stand_in.kind != "one way":
                position.read(between := text[done : place.start])
                pieces += [between, position.write(place.value)]
                position.read("0")  # the brackets of a placeholder open no list
                done = place.end
        position.read(rest := text[done:stop])
        before, waiting = text[max(stop - LOOK_BEHIND, 0) : stop], text[stop:]
        return "".join(pieces) + rest

    yield from filter(None, (release(chunk, may_go_on=True) for chunk in chunks))
    if last := release("", may_go_on=False):
        yield last
