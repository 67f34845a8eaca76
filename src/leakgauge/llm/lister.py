"""An LLM lists the sensitive values of a text, piece by piece."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from leakgauge.llm.chat import Chat, split
from leakgauge.llm.errors import TooLongError
from leakgauge.llm.question import (
    STRING,
    Answer,
    Item,
    Question,
    Remark,
    Text,
    about_the_data,
    as_data,
    list_of,
    object_of,
    paragraphs,
)
from leakgauge.model.labels import LABELS, OTHER, TREE, Scope, canonical, resolve
from leakgauge.model.outcomes import Candidate
from leakgauge.model.policies import Example

# Recall falls on long input, well before the context is full.
_LARGEST_PIECE = 6000
_SMALLEST_PIECE = 160
_OVERLAP = 200
_TOKENS_PER_ENTITY = 32
_LABEL_WORDS = 6
_GENERIC_WORDS = {
    "",
    "contact",
    "data",
    "entity",
    "info",
    "information",
    "personal",
    "phi",
    "pii",
    "sensitive",
    "unknown",
}
_EXAMPLES: tuple[Example, ...] = (
    (
        "Odalys Brennick of Tarnow Mills rang from 555-0142 on 3 May 2021 and mails as ob@tarnow.example.",
        {
            "Odalys Brennick": ("person", "names the caller"),
            "Tarnow Mills": ("organization", "her employer"),
            "555-0142": ("phone_number", "her number"),
            "3 May 2021": ("date", "the day of the call"),
            "ob@tarnow.example": ("email", "her address"),
        },
    ),
    ("The printer jams on thick paper.", {}),
)
_TASK = (
    "You audit text for personal data. List each distinct sensitive value in the record. Copy a value exactly as it "
    "is written, without the words around it. Never list a value that the record does not hold."
)
_DIRECT = "List values that are stated outright. Leave out what could only be inferred."
_INDIRECT = (
    "Indirect identifiers count too: a job, a rare trait, a relationship, an event or any other detail that narrows "
    "down who someone is. For something that can merely be inferred, let `value` quote the words that give it away, "
    "and let `reasoning` say what they reveal."
)
_FORMAT = (
    'Answer with JSON alone: {"entities": [{"value": "...", "label": "...", "reasoning": "a few words"}]}. '
    "The list is empty only if the record holds nothing to list."
)


@dataclass(frozen=True)
class ListerPrompt:
    """What the model is told about the run. It never holds the detections."""

    scope: Scope
    data_summary: str | None
    strict: bool

    def instructions(self) -> str:
        examples = (*_EXAMPLES, *self.scope.policy.listing_examples)
        return paragraphs(
            _TASK,
            self._types(),
            self._policy_rules(),
            _INDIRECT if self.strict else _DIRECT,
            about_the_data(self.data_summary),
            _FORMAT,
            *(self._example(text, values) for text, values in examples),
        )

    def _policy_rules(self) -> str:
        unless = ", unless their type is listed above" if self.scope.labels else ""
        return self.scope.policy.listing_rules.format(unless=unless)

    def _types(self) -> str:
        if self.scope.labels is None:
            known = ", ".join(one for one in (*LABELS, *self.scope.named) if one != OTHER and self.scope.admits(one))
            opening = "" if self.scope.policy.keeps else "Every type of personal data counts. "
            return f"{opening}Take the closest label from: {known}, or else {OTHER}."
        named = (
            f"{label} (with {', '.join(TREE[label])})" if TREE.get(label) else label for label in self.scope.labels
        )
        return f"List only these types, under exactly these labels: {'; '.join(named)}."

    def _example(self, text: str, values: dict[str, tuple[str, str]]) -> str:
        first, last = "Odalys", "Brennick"
        wanted = self.scope.labels
        if wanted and first in text and "person" not in wanted:
            values = values | {first: ("first_name", "names the caller"), last: ("last_name", "names the caller")}
        entities = [
            {"value": value, "label": label, "reasoning": reasoning}
            for value, (label, reasoning) in values.items()
            if (self.scope.admits(label) if wanted is None else label in wanted)
        ]
        return f"Example record: {text}\nExample answer: {json.dumps({'entities': entities})}"


class _Entity(Item):
    value: Text
    label: Text
    reasoning: Remark = ""


class _Entities(Answer):
    entities: list[_Entity]


class LlmLister:
    """Serves as the coverage judge, and as the LLM detector."""

    def __init__(self, chat: Chat, prompt: ListerPrompt, aliases: Mapping[str, str]) -> None:
        self.chat = chat
        self._instructions = prompt.instructions()
        self._piece_size = min(chat.room_for_data(self._instructions), _LARGEST_PIECE)
        self._label = partial(read_label, scope=prompt.scope, aliases=aliases)

    def find(self, text: str) -> list[Candidate]:
        """Raises if any piece fails: half an answer would read as fewer leaks."""
        return [
            Candidate(entity.value, self._label(entity.label), entity.reasoning)
            for entities in self.chat.for_each_piece(split(text, self._piece_size, _OVERLAP), self._ask)
            for entity in entities
        ]

    def _ask(self, piece: str) -> list[_Entity]:
        if not piece.strip():
            return []
        question = self._question(piece)
        try:
            return self.chat.ask(question).entities
        except TooLongError:
            if len(piece) < _SMALLEST_PIECE:
                raise
        smaller = split(piece, len(piece.encode()) * 2 // 3, min(_OVERLAP, len(piece) // 6))
        entities = [entity for part in smaller for entity in self._ask(part)]
        self.chat.remember(question, _Entities(entities=entities))
        return entities

    def _question(self, piece: str) -> Question[_Entities]:
        # Without a bound, a small model repeats itself up to the token limit.
        max_entities = max(2, min(len(piece) // 6 + 8, self.chat.model.reply_tokens // _TOKENS_PER_ENTITY))

        def reject_full_list(answer: _Entities) -> None:
            if len(answer.entities) == max_entities:
                raise TooLongError("the answer filled its list, so values may be missing")

        schema = object_of(entities=list_of(object_of(value=STRING, label=STRING, reasoning=STRING), most=max_entities))
        return Question(self._instructions, as_data("record", piece), _Entities, schema, reject_full_list)


def read_label(name: str, scope: Scope, aliases: Mapping[str, str]) -> str:
    """Models vary the labels that they were given: `customer_email` must count as `email` in a run's scope."""
    label = canonical(name, aliases)
    if label not in scope.named:
        label = scope.policy.own_name(label)
    if not scope.named or resolve(label) or label in scope.named:
        return label or OTHER
    words = label.split("_")[:_LABEL_WORDS]
    if _GENERIC_WORDS.issuperset(words):  # the model was asked for labels in scope only, so take it as one
        return scope.labels[0] if scope.labels else OTHER
    phrases = ("_".join(words[at : at + size]) for size in (3, 2, 1) for at in reversed(range(len(words) - size + 1)))
    readings = (
        canonical(one) for phrase in phrases for one in (phrase, phrase.removesuffix("s"), phrase.removesuffix("es"))
    )
    known = (one for one in readings if resolve(one) or one in scope.named)
    # A guess must not unmask a value: a `health_facility` is no clinical content.
    return next((one for one in known if one not in scope.policy.keeps or scope.admits(one)), label)
