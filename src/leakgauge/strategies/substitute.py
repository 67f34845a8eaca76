"""A realistic surrogate: an LLM's if it passes the checks, else one of our own."""

from collections.abc import Sequence

from leakgauge.config.strategies import Substitute
from leakgauge.core.labels import root
from leakgauge.io.key import derive_key
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.strategies.surrogates.cast import Cast
from leakgauge.strategies.surrogates.dates import shift_together
from leakgauge.strategies.surrogates.draw import Draw
from leakgauge.strategies.surrogates.guard import Guard, compact
from leakgauge.strategies.surrogates.identifiers import keeps_checksums
from leakgauge.strategies.surrogates.makers import maker_for
from leakgauge.strategies.surrogates.shapes import keyed_random, match_case

_ATTEMPTS = 24


def replace(settings: Substitute, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    record = _Record(context)
    # Full names first: their parts follow them.
    longest_first = sorted(mentions, key=lambda mention: -len(mention.value))
    proposed = {mention: found for mention in longest_first if (found := record.accept_proposal(mention))}
    dates = record.shift_dates(context.text if settings.date_shift == "record" else "")
    return [
        proposed.get(mention) or (root(mention.label) == "date" and dates.get(mention.value)) or record.invent(mention)
        for mention in mentions
    ]


class _Record:
    def __init__(self, context: RecordContext) -> None:
        self._context = context
        self._key = derive_key(context.key, "substitute")
        self._guard = Guard(value for _, value in context.mentions)
        self._cast = Cast(self._key, self._guard, self._values("person"))
        self._owners: dict[str, str] = {}

    def accept_proposal(self, mention: Mention) -> str | None:
        label, value = mention
        proposal = self._context.proposals.get(mention, "").strip()
        is_sound = (
            proposal.isprintable()
            and len(proposal) <= 4 * len(value) + 40
            and self._guard.admits(proposal)
            and (root(label) != "identifier" or keeps_checksums(value, proposal))
            and self._claim(proposal, value)
            and (root(label) != "person" or self._cast.adopt(value, proposal))
        )
        if not is_sound:
            return None
        return match_case(proposal, value) if root(label) == "person" else proposal

    def shift_dates(self, seed: str) -> dict[str, str]:
        random = keyed_random(self._key, "shift", seed)
        return shift_together(self._values("date"), random, self._guard, Draw(self._key, self._cast, 0))

    def invent(self, mention: Mention) -> str:
        """Two values share a surrogate only if there are too few to go round. With none, the label stands in."""
        make, shared = maker_for(mention.label), None
        value = mention.value.strip()
        for attempt in range(_ATTEMPTS if value else 0):
            surrogate = make(value, Draw(self._key, self._cast, attempt))
            if self._guard.admits(surrogate):
                surrogate = mention.value.replace(value, surrogate, 1)
                if self._claim(surrogate, value):
                    return surrogate
                shared = shared or surrogate
        return shared or next(filter(self._guard.admits, (mention.fill("[{LABEL}]"), "[…]")), "")

    def _claim(self, surrogate: str, value: str) -> bool:
        return self._owners.setdefault(compact(surrogate), compact(value)) == compact(value)

    def _values(self, family: str) -> list[str]:
        return [value for label, value in self._context.mentions if root(label) == family]
