"""Seeded, labelled text in many genres, written from the grammar. Everyone and everything in it is invented."""

import re
import string
from functools import partial
from random import Random

from leakgauge.train.examples import Example, Piece, text_of
from leakgauge.train.generate.fakes import Fakes
from leakgauge.train.generate.grammar import SHARED_LANGUAGE, Choice, Node, Slot, read_grammar
from leakgauge.train.generate.layouts import LAYOUTS, FormField

_ALPHABETS = {
    "9": string.digits,
    "N": string.digits[1:],
    "A": string.ascii_uppercase,
    "a": string.ascii_lowercase,
    "X": string.ascii_uppercase + string.digits * 2,
    "x": string.ascii_letters + string.digits,
    "h": "0123456789abcdef",
}
_LONG_WORD = re.compile(r"(?<![\w'’])[a-zß-ÿ]{4,}\b")
_CAPITALS = {"^": re.compile(r"(?<![\w'’])\w"), "<": re.compile(r"^\w")}
_RANDOM_WORDS = 0.05
_TYPOS = 0.01
_PERSONAL_FIELDS = 0.68


class Generator:
    """A rule `key.NAME` lists what forms call the value that the rule NAME writes.

    In a sentence, {key} picks such a field, {plain_key} an impersonal one, and {value} writes the latest one's value.
    """

    def __init__(self, random: Random, language: str = SHARED_LANGUAGE) -> None:
        self._random = random
        self._rules = read_grammar(language).rules
        self._fakes = Fakes(random)
        self._latest_field = "code"

    def document(self, root: str = "document") -> Example:
        pieces = self._write(Slot(root))
        return [piece if piece.labels else Piece(_LONG_WORD.sub(self._add_noise, piece.text)) for piece in pieces]

    def value(self, rule: str) -> str:
        return text_of(self._write(Slot(rule)))

    def _write(self, node: Node) -> Example:
        if isinstance(node, str):
            return [Piece(node)]
        if isinstance(node, Slot):
            return self._fill(node.name)
        return self._choose(node)

    def _choose(self, choice: Choice) -> Example:
        pieces = [piece for part in self._random.choice(choice.options) for piece in self._write(part)]
        if choice.capitals:
            pieces = [piece for piece in pieces if piece.text]
            for index, (text, labels) in enumerate(pieces if choice.capitals == "^" else pieces[:1]):
                pieces[index] = Piece(_CAPITALS[choice.capitals].sub(lambda first: first[0].upper(), text), labels)
        return [Piece(text_of(pieces), choice.labels)] if choice.labels else pieces

    def _fill(self, name: str) -> Example:
        if name in self._rules:
            return self._choose(self._rules[name])
        if name in LAYOUTS:
            return LAYOUTS[name](self._fields(), self._random)
        if name == "value":
            return self._fill(self._latest_field)
        if name in ("key", "plain_key"):
            self._latest_field = self.value("personal_field" if name == "key" else "plain_field")
            return self._fill(f"key.{self._latest_field}")
        if name.startswith("#"):
            return [Piece("".join(self._random.choice(_ALPHABETS.get(sign, sign)) for sign in name[1:]))]
        if name[0].isdigit():
            return [Piece(str(self._random.randint(*map(int, name.split("..")))))]
        if name.startswith("local."):
            return [Piece(self._fakes.local(name.removeprefix("local."), self.value("locales")))]
        return [Piece(self._fakes.slots[name]())]

    def _fields(self) -> list[FormField]:
        kinds = ["personal_field" if self._random.random() < _PERSONAL_FIELDS else "plain_field" for _ in range(7)]
        names = [self.value(kind) for kind in kinds[: self._random.randint(2, len(kinds))]]
        return [FormField(self.value(f"key.{name}"), partial(self._fill, name)) for name in names]

    def _add_noise(self, word: re.Match[str]) -> str:
        """Random words and typos keep the model from learning that whatever is not in a template is an entity."""
        draw = self._random.random()
        if draw < _TYPOS:
            dropped = self._random.randrange(1, len(word[0]))
            return word[0][:dropped] + word[0][dropped + 1 :]
        return self.value("any_word") if draw < _TYPOS + _RANDOM_WORDS else word[0]
