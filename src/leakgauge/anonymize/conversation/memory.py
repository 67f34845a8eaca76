"""What a conversation knows: its values, their stand-ins, and the text that no stand-in may be."""

import re
from collections.abc import Iterable
from copy import copy
from typing import Literal

import regex
from pydantic import BaseModel, ValidationError

from leakgauge.anonymize.conversation.forms import Forms, StandIn, lower, spellings
from leakgauge.anonymize.conversation.passages import Passage
from leakgauge.anonymize.surrogates.characters import WORD, match_case
from leakgauge.detect.mentions import Value, Values
from leakgauge.errors import InputError
from leakgauge.model.labels import root
from leakgauge.text.name_words import common_words
from leakgauge.text.normalization import fold
from leakgauge.text.values import identity

_WORD = re.compile(r"[^\W_]+")
_NAME_WORD = regex.compile(WORD, regex.V1)
_COMPOUND = re.compile(r"[^\W_]++(?:(?:\\?_|[-/.:@])[^\W_]++)++")
_COUNTED = re.compile(r"[\[<{(]++[^\W\d][\w ]{0,40}\d[\]>})]++|\[\d{1,9}\]")
_MAY_BE_A_PLACEHOLDER = re.compile(r"[\[<{(].*|[^\W\d]\D*\d{1,6}")
# A year, an age, a small sum or a syllable.
_TOO_SHORT = re.compile(r"\W*(?:\d{1,4}|\d{1,2}\W\d{1,2}|[^\W\u2e80-\ud7ff]{0,2})\W*")
_TELLING_LETTERS = 6


class State(BaseModel):
    """What is saved."""

    version: Literal[1]
    seed: str
    """Fixes by how much dates move."""
    stand_ins: list[StandIn] = []
    sought: list[Value] = []
    """What is masked even where the detector misses it."""
    written: set[str] = set()
    """Words that were really there, in lower case."""
    masked: set[Passage] = set()
    """The texts that `mask` wrote."""
    replies: set[Passage] = set()
    """The texts in which surrogates were restored."""

    def __repr_args__(self) -> list[tuple[str, object]]:
        return []

    def snapshot(self) -> "State":
        return self.model_copy(update={name: copy(value) for name, value in self})

    @classmethod
    def read(cls, saved: bytes) -> "State":
        try:
            return cls.model_validate_json(saved)
        except ValidationError as error:
            is_newer = any(one["loc"] == ("version",) and one["type"] == "literal_error" for one in error.errors())
        # Raised out here, since the error of the parser quotes the state.
        raise InputError(
            "The conversation was saved by a newer leakgauge."
            if is_newer
            else "This is not a saved conversation, or it is damaged."
        )


class Memory:
    """A state, indexed."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.seed = state.seed
        self.forms = Forms()
        self.names: dict[str, str] = {}
        self._by_value: dict[str, StandIn] = {}
        self._by_identity: dict[str, StandIn] = {}
        self._sought = {lower(one.spelling): one for one in state.sought}
        self._values: Values | None = None
        for stand_in in state.stand_ins:
            self._index(stand_in)
        self.forms.sort()

    @property
    def sought(self) -> Values:
        self._values = self._values or Values(self._sought.values())
        return self._values

    def seek(self, values: Iterable[Value]) -> None:
        for value in values:
            if (spelling := lower(value.spelling)) not in self._sought:
                self._sought[spelling], self._values = value, None
                self.state.sought.append(value)

    def is_sought(self, text: str) -> bool:
        return lower(text) in self._sought

    def note_text(self, text: str, *, every_word: bool) -> None:
        """Only surrogates can be plain words. Without them, it is enough to note what may be a placeholder."""
        lowered = lower(text)
        found = {*_WORD.findall(lowered), *_COMPOUND.findall(lowered), *_COUNTED.findall(lowered)}
        self.state.written.update(found if every_word else filter(_MAY_BE_A_PLACEHOLDER.fullmatch, found))

    def passage(self, text: str) -> Passage:
        """One that is little more than a surrogate place or date would be found wherever that is real."""
        doubtful = (text[one.start : one.end] for one in self.forms.find(text) if one.may_be_real)
        letters = sum(map(str.isalnum, text)) - sum(map(str.isalnum, "".join(doubtful)))
        return Passage.of(text, is_telling=letters >= _TELLING_LETTERS)

    def recall(self, label: str, value: str) -> StandIn | None:
        if same := self._by_value.get(value):
            return same
        if not (like := self._by_identity.get(identity(label, value))):
            return None
        if like.kind == "code":
            return like
        text = match_case(like.text.title() if like.text.isupper() and value.istitle() else like.text, value)
        return like._replace(text=text, value=value)

    def is_taken(self, surrogate: str, value: str = "") -> bool:
        """Whether a reply that holds it could mean anything but this value."""
        if owner := self.forms.owner(surrogate):
            return fold(owner.value) != fold(value)
        lowered = lower(surrogate).strip()
        return (
            lowered in common_words()
            or lowered in self._sought
            or not self.state.written.isdisjoint((lowered, f"{lowered}s"))
            or _TOO_SHORT.fullmatch(lowered) is not None
        )

    def is_free(self, code: str) -> bool:
        return not self.forms.owner(code) and self.state.written.isdisjoint(spellings(code, "code"))

    def add(self, stand_in: StandIn) -> None:
        owner = self.forms.owner(stand_in.text)
        if stand_in in (owner, self._by_value.get(stand_in.value)) or (owner and stand_in.kind == "one way"):
            return
        self.state.stand_ins.append(stand_in)
        self._index(stand_in)
        if stand_in.kind == "surrogate" and root(stand_in.label) in ("person", "organization"):
            new, old = _NAME_WORD.findall(stand_in.text), _NAME_WORD.findall(stand_in.value)
            for word, real in zip(new, old, strict=True) if len(new) == len(old) else ():
                if len(word) > 1 and fold(word) != fold(real) and not self.is_taken(word, real):
                    self.add(stand_in._replace(text=word, value=real, kind="name part"))

    def _index(self, stand_in: StandIn) -> None:
        self.forms.add(stand_in)
        if stand_in.kind == "name part":
            self.names.setdefault(fold(stand_in.value), stand_in.text.title())
        if stand_in.kind != "one way":
            self._by_value.setdefault(stand_in.value, stand_in)
            self._by_identity.setdefault(identity(stand_in.label, stand_in.value), stand_in)
