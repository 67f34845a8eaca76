r"""Reads the shared, English rules in rules/, and each other language's training.txt.

    == name            starts a rule; each line below holds choices for it, parted by |
    == name label      the same, and whatever the rule writes has this label; with ?label it may also be left plain
    {name}             another rule, or a slot that code fills
    {a|b|}             a choice in place
    {@label text}      labelled text; {@?label text} may be labelled or left plain
    {#AA-99}           a pattern: 9 a digit, N one above 0, A and a letters, X and x letters or digits, h hexadecimal
    {18..90}           a number
    {^text}            text in title case; {<text} has only its first letter raised
    {local.city}       a value from Faker, in one of the locales that the rule `locales` lists
    \n \t \{ \} \|     a line break, a tab, and the characters themselves

Shared rules of one name add up, and a language's rule replaces them. A line that starts with // is a comment.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from leakgauge.text import languages
from leakgauge.train.examples import OUTSIDE

RULES = Path(__file__).with_name("rules")
SHARED_LANGUAGE = "en"
OWN_RULES = {path.parent.name: path for path in sorted(Path(languages.__file__).parent.glob("*/training.txt"))}
LANGUAGES = (SHARED_LANGUAGE, *OWN_RULES)

# {<b>…} opens with a tag, not with the sign for a capital.
_TOKEN = re.compile(r"\\.|\{(?:[a-z_.]+|#[^{}]+|\d+\.\.\d+)\}|\{@\??[a-z_]+ |\{\^|\{<(?![\w/ =-]*>)|\{|[|}]|[^\\{|}]+")
_ESCAPES = {"n": "\n", "t": "\t"}


class Slot(NamedTuple):
    name: str


class Choice(NamedTuple):
    options: list[list["str | Slot | Choice"]]
    labels: tuple[str, ...] = ()
    capitals: str = ""
    """^ or <, or empty."""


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
        seen: set[str] = set()
        while pending:
            for node in walk([pending.pop()]):
                if isinstance(node, str):
                    words.update(node.lower().split()[-1:])
                elif isinstance(node, Slot) and node.name in self.rules and node.name not in seen:
                    seen.add(node.name)
                    pending.append(self.rules[node.name])
        return words


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Choice):
            yield from walk(part for option in node.options for part in option)


@cache
def read_grammar(language: str = SHARED_LANGUAGE) -> Grammar:
    if language != SHARED_LANGUAGE:
        return Grammar(read_grammar().rules | parse_grammar(OWN_RULES[language].read_text(encoding="utf-8")).rules)
    return parse_grammar("\n".join(path.read_text(encoding="utf-8") for path in sorted(RULES.glob("*.txt"))))


def parse_grammar(source: str) -> Grammar:
    options: dict[str, list[list[Node]]] = defaultdict(list)
    labels: dict[str, tuple[str, ...]] = {}
    name = ""
    for line in source.splitlines():
        if line.startswith("== "):
            name, *label = line.split()[1:]
            labels[name] = labels.get(name) or _labels("".join(label))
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
            capitals = token[1:] if token in ("{^", "{<") else ""
            options[-1].append(Choice(_options(tokens), _labels(token.strip("{@^< ")), capitals))
    raise ValueError("A brace is never closed.")


def _labels(written: str) -> tuple[str, ...]:
    return () if not written else (OUTSIDE, written[1:]) if written.startswith("?") else (written,)
