"""Gives a value the stand-in that it had in earlier turns, and a new value one that nothing else has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from leakgauge.anonymize.conversation.forms import Kind, StandIn, lower
from leakgauge.anonymize.conversation.memory import Memory
from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.anonymize.strategies import Encrypt, Hash, Placeholder, SpanStrategy, Substitute


class ConversationReplacer(Replacer):
    """It adds to the memory, so it serves one thread at a time."""

    def __init__(self, settings: StrategySettings, key: bytes | None, memory: Memory) -> None:
        super().__init__(settings, key)
        self._memory = memory
        self._numbers = Counter[str]()

    def _replace_by(self, strategy: SpanStrategy, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        memory = self._memory
        if not isinstance(strategy, Placeholder | Substitute | Hash | Encrypt):
            texts = strategy.replace(mentions, context)
            for mention, text in zip(mentions, texts, strict=True):
                memory.add(StandIn(text, "", mention.label, "one way"))
            return texts
        if isinstance(strategy, Encrypt):  # each spelling has a token of its own
            new = list(mentions)
        else:
            new = [one for one in mentions if not memory.recall(one.label, one.value)]
        offered: dict[Mention, str] = {}
        if new and not isinstance(strategy, Placeholder):
            own = replace(context, mentions=new, earlier=memory)
            offered = dict(zip(new, strategy.replace(new, own), strict=True))
        lowered = lower(context.text)
        return [self._settle(strategy, one, offered.get(one), lowered, context) for one in mentions]

    def _settle(
        self, strategy: SpanStrategy, mention: Mention, offered: str | None, text: str, context: RecordContext
    ) -> str:
        """A placeholder takes the place of a surrogate that could not be told from other text."""
        memory = self._memory
        stand_in = None if isinstance(strategy, Encrypt) else memory.recall(mention.label, mention.value)
        if not stand_in:
            kind: Kind = "surrogate" if isinstance(strategy, Substitute) else "code"
            if not offered or (kind == "surrogate" and not self._is_usable(offered, mention, text)):
                numbering = strategy if isinstance(strategy, Placeholder) else Placeholder()
                offered, kind = self._number(numbering, mention), "code"
            stand_in = StandIn(
                offered, mention.value, mention.label, kind, (mention.label, mention.value) in context.proposals
            )
        memory.add(stand_in)
        return stand_in.text

    def _is_usable(self, surrogate: str, mention: Mention, text: str) -> bool:
        is_new_phrase = " " in surrogate and not self._memory.forms.owner(surrogate)
        return not (
            surrogate == mention.fill("[{LABEL}]")
            or self._memory.is_taken(surrogate, mention.value)
            or (is_new_phrase and lower(surrogate) in text)
        )

    def _number(self, strategy: Placeholder, mention: Mention) -> str:
        series = mention.fill(strategy.template, number="")
        while True:
            self._numbers[series] += 1
            if self._memory.is_free(placeholder := mention.fill(strategy.template, number=self._numbers[series])):
                return placeholder
