"""The keys of a language's files. Each is optional, and may stand in any file of the folder."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _split_words(listed: str) -> list[str]:
    return listed.replace(",", " ").split()


def _split_phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",") if phrase.strip()]


Words = Annotated[frozenset[str], BeforeValidator(_split_words)]
"""In lower case, separated by spaces."""
OrderedWords = Annotated[tuple[str, ...], BeforeValidator(_split_words)]
Phrases = Annotated[tuple[str, ...], BeforeValidator(_split_phrases)]
"""Separated by commas."""

Trait = Literal["announces_name", "part_of_name", "any_case", "role", "identifying"]
"""What more is known of a title, a particle or a suffix:

- announces_name: nearly always a title, so the capitalized words after it are a name.
- part_of_name: counts as part of the name that it precedes.
- any_case: part of the name in any letter case, as "mr" is and "ms" is not.
- role: a noun for a job or a rank, which only sometimes serves as a title.
- identifying: may itself be a name ("Lord", "Das") or tell a rank, so it is not safe to leave in the text.
"""
WordTraits = Mapping[str, frozenset[Trait]]

CuePosition = Literal["anywhere", "keys", "whole_keys", "numbered"]
"""Where a cue phrase counts:

- anywhere: in running text and as a key.
- keys: only as the key of a field, or as the end of one: `billing_city`.
- whole_keys: only as a whole key: `name`, but not `file_name`.
- numbered: only before `number`, `no.`, `id` or `#`.
"""


class Vocabulary(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # words.yaml
    stop_words: Words = frozenset()
    everyday_words: Words = frozenset()
    """Names of people, places, firms and months, and abbreviations, that are also ordinary words."""
    empty_values: Words = frozenset()
    """What fills a field that has no value."""

    # names.yaml
    titles: WordTraits = {}
    particles: WordTraits = {}
    suffixes: WordTraits = {}
    name_connectives: Words = frozenset()
    """Ordinary words that may stand inside a name: William of Orange."""
    name_introductions: Phrases = ()
    """A name follows these."""
    spelling_context: Words = frozenset()
    """In a text with one of these, a row of single letters is a name spelt out."""
    not_names: Words = frozenset()
    """What follows "Dear", or fills a name field, when there is no name."""
    not_logins: Words = frozenset()
    """What follows "logged in as" when there is no login."""
    organization_kinds: Words = frozenset()
    """On their own, these name no particular organization."""

    # dates.yaml
    months: tuple[Annotated[OrderedWords, Field(min_length=12, max_length=12)], ...] = ()
    """Rows from January on, the full names first. A shifted date is written from the first row that has its month."""
    other_month_names: Words = frozenset()
    """Detected as months, but in no row to write a shifted date from."""
    weekdays: tuple[Annotated[OrderedWords, Field(min_length=7, max_length=7)], ...] = ()
    """Rows from Monday on, the full names first."""
    day_ordinals: Words = frozenset()
    frequencies: Words = frozenset()
    """These say how often, and are no dates."""

    # numbers.yaml
    spoken_digits: Words = frozenset()
    currencies: Words = frozenset()
    magnitudes: Words = frozenset()

    # sums.yaml
    number_parts: Words = frozenset()
    """What numbers are made of when written out, as words or inside one word."""
    sum_words: Words = frozenset()
    """The other words of a sum that is written out, besides `currencies`."""

    # places.yaml
    street_types: Words = frozenset()
    """After the number and the name: 48 Harcastle Road."""
    ambiguous_street_types: Words = frozenset()
    """The same, but also ordinary words, so they count only when capitalized."""
    street_types_after_number: Words = frozenset()
    """12 rue Pasteur."""
    street_types_before_name: Words = frozenset()
    """Calle Mayor 12."""
    lower_case_street_types: Words = frozenset()
    """Those of `street_types_before_name` that count in lower case too."""
    street_endings: Words = frozenset()
    """Joined to the name: Lindenweg 12."""
    street_connectives: Words = frozenset()
    """Articles and prepositions inside a street's name."""
    not_in_street_names: Words = frozenset()
    post_boxes: Words = frozenset()
    place_prefixes: Words = frozenset()
    """Part of the place name that they precede: Port Talbot."""

    # cues.yaml
    cues: Mapping[str, Mapping[CuePosition, Words]] = {}
    """The phrases that announce a value, by the cue's name in `cues/kinds.py`. `_` joins the words of a phrase."""
    phone_context: Words = frozenset()
    card_context: Words = frozenset()
    vehicle_context: Words = frozenset()

    # surrogates.yaml. A change to these lists, or to their order, changes the surrogates that a key gives.
    connectives: Words = frozenset()
    """These stay in a surrogate."""
    number_words: tuple[OrderedWords, ...] = ()
    """Rows of words that replace each other."""
    related_words: tuple[OrderedWords, ...] = ()
    """The same, for words that are replaced only when the surrogate would otherwise equal its value."""
    measure_words: Words = frozenset()
    """This list and the next two say what kind of thing a value is, and may stay in its surrogate."""
    organization_words: Words = frozenset()
    place_words: Words = frozenset()
    genders: tuple[Phrases, ...] = ()
    nationalities: Phrases = ()
    religions: Phrases = ()
    education: Phrases = ()
    political_views: Phrases = ()

    @property
    def month_names(self) -> frozenset[str]:
        return self.other_month_names.union(*self.months)

    @cached_property
    def ordinary_words(self) -> frozenset[str]:
        """In lower case, these are not the name that has the same letters."""
        return self.everyday_words | self.stop_words


def with_trait(words: WordTraits, trait: Trait) -> frozenset[str]:
    return frozenset(word for word, traits in words.items() if trait in traits)


def without_trait(words: WordTraits, trait: Trait) -> frozenset[str]:
    return frozenset(words) - with_trait(words, trait)
