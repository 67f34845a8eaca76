"""The surrogates of one record: an LLM's where they pass the checks, else generated ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import regex

from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.anonymize.surrogates.attempt import MOST_ATTEMPTS, LeakCheck
from leakgauge.anonymize.surrogates.characters import compact, keyed_random, match_case
from leakgauge.anonymize.surrogates.demographics import close_age, top_age
from leakgauge.anonymize.surrogates.generators import Generate, generator_for
from leakgauge.anonymize.surrogates.identifiers import keeps_checksums
from leakgauge.anonymize.surrogates.locales import Locale, locale_for, locale_of
from leakgauge.anonymize.surrogates.names import NameMap, pool_for
from leakgauge.anonymize.surrogates.places import postcode, zip_code_in
from leakgauge.anonymize.surrogates.shifts import Shift, shift_together
from leakgauge.anonymize.surrogates.stable import StableSurrogates, kind_of
from leakgauge.anonymize.surrogates.stable_names import name_words, surrogate_word
from leakgauge.errors import SettingsError
from leakgauge.model.document import Trait
from leakgauge.model.labels import root
from leakgauge.storage.key import derive_key
from leakgauge.text.dates import day_comes_first, is_midnight
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import any_of
from leakgauge.text.regions import is_zip_of

# Records are joined by these, so their surrogates must not depend on a record's language.
_SAME_IN_EVERY_LANGUAGE = ("email", "username", "url", "identifier", "credential")
_HAN = regex.compile(r"\p{Han}")
_GOES_ON = regex.compile(rf"(?!{any_of(ALL_LANGUAGES.after_names)})\p{{Han}}")


def choose_surrogates(
    mentions: Sequence[Mention],
    context: RecordContext,
    *,
    one_shift: bool,
    language: str | None,
    day_first: bool | None,
) -> list[str]:
    """With `one_shift`, all records shift their dates by the same offset. `language` overrides the record's."""
    locale = locale_for(language) if language else locale_of(context.text, (one.value for one in context.mentions))
    key = derive_key(context.key, "substitute")
    topic = _shift_topic(context, one_shift=one_shift)
    if day_first is None:
        _require_settled_order(mentions)
    shift = Shift.of(key, topic, day_first=day_first)
    chosen = {
        one: StableSurrogates(key, shift.for_cell(one.traits), language, locale).for_known(one, one.known)
        for one in mentions
        if one.known is not None
    }
    if len(chosen) == len(mentions):
        return list(chosen.values())
    day_first = _order_of_columns(context) if day_first is None else day_first
    births = {one.value for one in mentions if one.label == "date_of_birth" and is_midnight(one.value)}

    def stable(value: str) -> StableSurrogates:
        own = replace(shift, day_first=day_first).for_cell(Trait.WHOLE_DAY if value in births else Trait.NONE)
        return StableSurrogates(key, own, language, locale)

    record = _RecordSurrogates(key, context, locale)
    record.follow(chosen)
    chosen |= {one: one.fill("[{LABEL}]") for one in _find_fragments(context) if one in mentions}
    # Full names first: their parts follow them.
    longest_first = sorted((one for one in mentions if one not in chosen), key=lambda mention: -len(mention.value))
    chosen |= {mention: found for mention in longest_first if (found := record.accept_proposal(mention))}
    if context.subject is not None:
        return [chosen.get(one) or stable(one.value).for_detected(one, context.mentions) for one in mentions]
    if topic is None:
        seed = context.earlier.seed if context.earlier else context.text
        dates = record.shift_dates("" if one_shift else seed, day_first=day_first, whole_days=births)
    else:
        written = record.values("date")
        dates = {value: moved for value in written if (moved := stable(value).move_date(value, written))}
    return [
        chosen.get(mention) or (root(mention.label) == "date" and dates.get(mention.value)) or record.generate(mention)
        for mention in mentions
    ]


def _require_settled_order(mentions: Sequence[Mention]) -> None:
    for one in mentions:
        if Trait.OPEN_ORDER in one.traits and kind_of(one.label, one.referent) == "date":
            raise SettingsError(
                f"The dates in the column {one.column!r} do not settle whether the day or the month comes first. "
                "Say which in the settings, as in `strategy: {kind: substitute, day_first: true}`."
            )


def _order_of_columns(context: RecordContext) -> bool | None:
    """The dates of a text follow those of its row's cells, unless one of them shows the other order."""
    dates = [one for one in context.mentions if root(one.label) == "date"]
    orders = {one.traits.day_first for one in dates} - {None}
    return (
        orders.pop() if len(orders) == 1 and {day_comes_first(one.value) for one in dates} <= {None, *orders} else None
    )


def _shift_topic(context: RecordContext, *, one_shift: bool) -> tuple[str, ...] | None:
    """What fixes the shift: the subject, or else the row's first typed date, whose distance to the others so holds."""
    typed = (one.known for one in context.mentions if one.known and kind_of(one.label, one.known.strip()) == "date")
    if context.subject is not None:
        return () if one_shift else ("subject", context.subject)
    if first := next(typed, None):
        return () if one_shift else ("date", compact(first))
    return None


class _RecordSurrogates:
    def __init__(self, key: bytes, context: RecordContext, locale: Locale) -> None:
        self._context = context
        self._key = key
        self._leak_check = LeakCheck(one.value for one in context.mentions)
        self._names = NameMap(self._key, self._leak_check, self.values("person"), locale, context.earlier)
        self._english_names = (
            self._names
            if locale.is_english
            else NameMap(self._key, self._leak_check, (), locale_for("en"), context.earlier)
        )
        self._owners: dict[str, str] = {}
        self._known: Mapping[Mention, str] = {}
        self._has_birth_date = any(one.label == "date_of_birth" for one in context.mentions)
        self._states = [one for one in context.mentions if one.label in ("state", "location")]

    def follow(self, known: Mapping[Mention, str]) -> None:
        """A relative shares the surrogate of a typed surname, and no other value takes a typed one's surrogate."""
        self._known = known
        for mention, surrogate in known.items():
            self._claim(surrogate, mention.value)
            for word in name_words(mention.known or "") if root(mention.label) == "person" else ():
                for names in (self._names, self._english_names):
                    names.adopt(word, surrogate_word(self._key, word.title()))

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

    def shift_dates(self, seed: str, *, day_first: bool | None, whole_days: Collection[str]) -> dict[str, str]:
        random = keyed_random(self._key, "shift", seed)
        attempt = self._names.attempt()
        return shift_together(
            self.values("date"), random, self._leak_check, attempt, day_first=day_first, whole_days=whole_days
        )

    def generate(self, mention: Mention) -> str:
        """Two values share a surrogate only if there are too few to go round. With none, the label stands in."""
        generate, shared = self._generator_for(mention), None
        value = mention.value.strip()
        if (oldest := top_age(value, mention.label)) and oldest != value:
            return mention.value.replace(value, oldest, 1)
        names = self._english_names if root(mention.label) in _SAME_IN_EVERY_LANGUAGE else self._names
        for number in range(MOST_ATTEMPTS if value else 0):
            surrogate = generate(value, names.attempt(number))
            if self._leak_check.is_safe(surrogate):
                surrogate = mention.value.replace(value, surrogate, 1)
                if self._claim(surrogate, value):
                    return surrogate
                shared = shared or surrogate
        return shared or next(filter(self._leak_check.is_safe, (mention.fill("[{LABEL}]"), "[…]")), "")

    def _generator_for(self, mention: Mention) -> Generate:
        """An age fits the record's date of birth, and a ZIP code its state."""
        if root(mention.label) == "person":
            return self._names.person
        if mention.label == "age" and self._has_birth_date:
            return close_age
        states = self._states if mention.label == "postcode" else ()
        if home := next((one for one in states if is_zip_of(one.value, mention.value)), None):
            return lambda value, attempt: zip_code_in(
                self._known.get(home) or self.generate(home), postcode(value, attempt)
            )
        return generator_for(mention.label)

    def _claim(self, surrogate: str, value: str) -> bool:
        if self._context.earlier and self._context.earlier.is_taken(surrogate, value):
            return False
        return self._owners.setdefault(compact(surrogate), compact(value)) == compact(value)

    def values(self, family: str) -> list[str]:
        return [one.value for one in self._context.mentions if root(one.label) == family]


def _find_fragments(context: RecordContext) -> set[Mention]:
    """Parts of names whose rest still stands in the text. A surrogate for one would pass for a whole made-up name.

    Such are the 王 of 王小明, or its 明, but not the 王 of 王先生.
    """
    lone = [one for one in context.mentions if root(one.label) == "person" and _HAN.fullmatch(one.value)]
    return {one for one in lone if one.known is None and _is_fragment(one.value, context)}


def _is_fragment(character: str, context: RecordContext) -> bool:
    text = context.text
    for other in sorted({one.value for one in context.mentions} - {character, ""}, key=len, reverse=True):
        text = text.replace(other, " ")
    return any(
        _GOES_ON.match(text, place.end()) or _ends_a_name(text, place.start())
        for place in regex.finditer(character, text)
    )


def _ends_a_name(text: str, at: int) -> bool:
    """Many given names end in a character that is a surname too, so a surname shortly before it decides."""
    if not (at and _HAN.match(text, at - 1)):
        return False
    has_title = _HAN.match(text, at + 1) is not None
    follows_surname = any(map(_is_surname, _HAN.findall(text, max(at - 2, 0), at)))
    return not _is_surname(text[at]) or (follows_surname and not has_title)


def _is_surname(character: str) -> bool:
    return character in pool_for(character, ()) + pool_for(character, ("ja_JP",))
