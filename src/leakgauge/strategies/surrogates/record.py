"""The surrogates of one record: an LLM's where they pass the checks, else generated ones."""

from collections.abc import Sequence

from leakgauge.core.labels import root
from leakgauge.strategies.keys import derive_key
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.strategies.surrogates.attempt import Attempt
from leakgauge.strategies.surrogates.characters import keyed_random, match_case
from leakgauge.strategies.surrogates.dates import shift_together
from leakgauge.strategies.surrogates.generators import generator_for
from leakgauge.strategies.surrogates.identifiers import keeps_checksums
from leakgauge.strategies.surrogates.leak_check import LeakCheck, compact
from leakgauge.strategies.surrogates.locales import Locale, locale_for, locale_of
from leakgauge.strategies.surrogates.name_map import NameMap

_ATTEMPTS = 24
# Records are joined by these, so their surrogates must not depend on a record's language.
_SAME_IN_EVERY_LANGUAGE = ("email", "username", "url", "identifier", "credential")


def choose_surrogates(
    mentions: Sequence[Mention], context: RecordContext, *, date_seed: str, language: str | None
) -> list[str]:
    """Records with the same `date_seed` shift their dates by the same offset. `language` overrides the record's."""
    locale = locale_for(language) if language else locale_of(context.text, (one.value for one in context.mentions))
    record = _RecordSurrogates(context, locale)
    # Full names first: their parts follow them.
    longest_first = sorted(mentions, key=lambda mention: -len(mention.value))
    proposed = {mention: found for mention in longest_first if (found := record.accept_proposal(mention))}
    dates = record.shift_dates(date_seed)
    return [
        proposed.get(mention)
        or (root(mention.label) == "date" and dates.get(mention.value))
        or record.generate(mention)
        for mention in mentions
    ]


class _RecordSurrogates:
    def __init__(self, context: RecordContext, locale: Locale) -> None:
        self._context = context
        self._key = derive_key(context.key, "substitute")
        self._leak_check = LeakCheck(one.value for one in context.mentions)
        self._names = NameMap(self._key, self._leak_check, self._values("person"), locale)
        self._english_names = (
            self._names if locale.is_english else NameMap(self._key, self._leak_check, (), locale_for("en"))
        )
        self._owners: dict[str, str] = {}

    def accept_proposal(self, mention: Mention) -> str | None:
        label, value = mention.label, mention.value
        proposal = self._context.proposals.get((label, value), "").strip()
        is_usable = (
            proposal.isprintable()
            and len(proposal) <= 4 * len(value) + 40
            and self._leak_check.is_safe(proposal)
            and (root(label) != "identifier" or keeps_checksums(value, proposal))
            and self._claim(proposal, value)
            and (root(label) != "person" or self._names.accept_proposal(value, proposal))
        )
        if not is_usable:
            return None
        if root(label) == "person" and self._english_names is not self._names:
            self._english_names.accept_proposal(value, proposal)
        return match_case(proposal, value) if root(label) == "person" else proposal

    def shift_dates(self, seed: str) -> dict[str, str]:
        random = keyed_random(self._key, "shift", seed)
        return shift_together(self._values("date"), random, self._leak_check, Attempt(self._key, self._names, 0))

    def generate(self, mention: Mention) -> str:
        """Two values share a surrogate only if there are too few to go round. With none, the label stands in."""
        generate, shared = generator_for(mention.label), None
        value = mention.value.strip()
        names = self._english_names if root(mention.label) in _SAME_IN_EVERY_LANGUAGE else self._names
        for number in range(_ATTEMPTS if value else 0):
            surrogate = generate(value, Attempt(self._key, names, number))
            if self._leak_check.is_safe(surrogate):
                surrogate = mention.value.replace(value, surrogate, 1)
                if self._claim(surrogate, value):
                    return surrogate
                shared = shared or surrogate
        return shared or next(filter(self._leak_check.is_safe, (mention.fill("[{LABEL}]"), "[…]")), "")

    def _claim(self, surrogate: str, value: str) -> bool:
        return self._owners.setdefault(compact(surrogate), compact(value)) == compact(value)

    def _values(self, family: str) -> list[str]:
        return [one.value for one in self._context.mentions if root(one.label) == family]
