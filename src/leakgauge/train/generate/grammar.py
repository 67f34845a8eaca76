r"""Reads the files in rules/.

    == name            starts a rule; each line below holds choices for it, parted by |
    == name label      the same, and whatever the rule writes has this label
    {name}             another rule, or a slot that code fills
    {a|b|}             a choice in place
    {@label text}      labelled text; {@?label text} may be labelled or left plain
    {#AA-99}           a pattern: 9 a digit, N one above 0, A and a letters, X and x letters or digits, h hexadecimal
    {18..90}           a number
    {^text}            text in title case
    \n \t \{ \} \|     a line break, a tab, and the characters themselves

Rules of one name in several files add up. A line that starts with // is a comment.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from leakgauge.train.pieces import OUTSIDE

RULES = Path(__file__).with_name("rules")

_TOKEN = re.compile(r"\\.|\{(?:[a-z_.]+|#[^{}]+|\d+\.\.\d+)\}|\{@\??[a-z_]+ |\{\^?|[|}]|[^\\{|}]+")
_ESCAPES = {"n": "\n", "t": "\t"}


class Slot(NamedTuple):
    name: str


class Choice(NamedTuple):
    options: list[list["str | Slot | Choice"]]
    labels: tuple[str, ...] = ()
    titled: bool = False


Node = str | Slot | Choice


@dataclass(frozen=True)
class Grammar:
    rules: dict[str, Choice]

    @property
    def labels(self) -> set[str]:
        choices = (node for node in walk(self.rules.values()) if isinstance(node, Choice))
        return {label for choice in choices for label in choice.labels} - {OUTSIDE}

    def words_of(self, labels: Iterable[str]) -> set[str]:
        """The words that indicate a value of these labels: those of the rules named `words.LABEL`."""
        pending: list[Node] = [self.rules[name] for label in labels if (name := f"words.{label}") in self.rules]
        words: set[str] = set()
        while pending:
            for node in walk([pending.pop()]):
                if isinstance(node, str):
                    words.update(node.lower().split()[-1:])
                elif isinstance(node, Slot) and node.name in self.rules:
                    pending.append(self.rules[node.name])
        return words


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Choice):
            yield from walk(part for option in node.options for part in option)


@cache
def read_grammar() -> Grammar:
    return parse_grammar("\n".join(path.read_text(encoding="utf-8") for path in sorted(RULES.glob("*.txt"))))


def parse_grammar(source: str) -> Grammar:
    options: dict[str, list[list[Node]]] = defaultdict(list)
    labels: dict[str, tuple[str, ...]] = {}
    name = ""
    for line in source.splitlines():
        if line.startswith("== "):
            name, *label = line.split()[1:]
            labels[name] = labels.get(name) or tuple(label)
        elif line and not line.startswith("//"):
            tokens = iter([*_TOKEN.findall(line), "}"])
            options[name] += _options(tokens)
            if any(tokens):
                raise ValueError(f"A brace is closed twice in the rule {name}.")
    return Grammar({name: Choice(choices, labels[name]) for name, choices in options.items()})


def _options(tokens: Iterator[str]) -> list[list[Node]]:
    options: list[list[Node]] = [[]]
    for token in tokens:
        if token == "}":
            return options
        if token == "|":
            options.append([])
        elif token.startswith("\\"):
            options[-1].append(_ESCAPES.get(token[1], token[1]))
        elif not token.startswith("{"):
            options[-1].append(token)
        elif token.endswith("}"):
            options[-1].append(Slot(token[1:-1]))
        else:
            label = token.strip("{@?^ ")
            labels = () if not label else (OUTSIDE, label) if "?" in token else (label,)
            options[-1].append(Choice(_options(tokens), labels, titled=token == "{^"))
    raise ValueError("A brace is never closed.")
