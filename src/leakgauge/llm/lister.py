"""An LLM lists the sensitive values of a text, piece by piece."""

from collections.abc import Mapping
from functools import partial

from leakgauge.llm.chat import Chat
from leakgauge.llm.errors import TooLongError
from leakgauge.llm.lister_prompt import ListerPrompt
from leakgauge.llm.pieces import split
from leakgauge.llm.question import STRING, Answer, Item, Question, Remark, Text, as_data, list_of, object_of
from leakgauge.model.labels import OTHER, Scope, canonical, resolve
from leakgauge.model.outcomes import Candidate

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


class _Entity(Item):
    value: Text
    label: Text
    reasoning: Remark = ""


class _Entities(Answer):
    entities: list[_Entity]


class LlmLister:
    """Serves as the coverage judge, and as the LLM detector."""

    def __init__(self, chat: Chat, brief: ListerPrompt, aliases: Mapping[str, str]) -> None:
        self._chat = chat
        self._instructions = brief.instructions()
        self._piece_size = min(chat.room_for_data(self._instructions), _LARGEST_PIECE)
        self._label = partial(read_label, scope=brief.scope, aliases=aliases)

    def find(self, text: str) -> list[Candidate]:
        """Raises if any piece fails: half an answer would read as fewer leaks."""
        return [
            Candidate(entity.value, self._label(entity.label), entity.reasoning)
            for entities in self._chat.for_each_piece(split(text, self._piece_size, _OVERLAP), self._ask)
            for entity in entities
        ]

    def _ask(self, piece: str) -> list[_Entity]:
        if not piece.strip():
            return []
        question = self._question(piece)
        try:
            return self._chat.ask(question).entities
        except TooLongError:
            if len(piece) < _SMALLEST_PIECE:
                raise
        smaller = split(piece, len(piece.encode()) * 2 // 3, min(_OVERLAP, len(piece) // 6))
        entities = [entity for part in smaller for entity in self._ask(part)]
        self._chat.remember(question, _Entities(entities=entities))
        return entities

    def _question(self, piece: str) -> Question[_Entities]:
        # Without a bound, a small model repeats itself up to the token limit.
        max_entities = max(2, min(len(piece) // 6 + 8, self._chat.model.reply_tokens // _TOKENS_PER_ENTITY))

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
