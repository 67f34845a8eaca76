"""The keys of a language's files. Each key of `Vocabulary` is optional, and may stand in any file of the folder."""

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

Trait = Literal[
    "announces_name", "part_of_name", "any_case", "courtesy", "abbreviation", "local", "role", "identifying"
]
"""What more is known of a title, a particle or a suffix:

- announces_name: nearly always a title, so the capitalized words after it are a name.
- part_of_name: counts as part of the name that it precedes.
- any_case: part of the name in any letter case, as "mr" is and "ms" is not.
- courtesy: announces a name but is not masked with it, as "Herr" and "Madame".
- abbreviation: a courtesy title that a full stop may follow.
- local: a courtesy title only amid words of its own language, as "Sr." is in Spanish and not in "Sr. Engineer".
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
    """These identify nobody in any language: a word that is a name or a place anywhere does not belong here."""
    articles: Words = frozenset()
    """With the prepositions that merge with them. They count in lower case only, since many are names too."""
    noun_markers: Words = frozenset()
    """Determiners that no name follows, in this language or another."""
    organization_links: Phrases = ()
    """These join the parts of an organization's name."""
    dangling_words: Words = frozenset()
    """No value ends in one of these."""
    everyday_words: Words = frozenset()
    """Names of people, places, firms and months, and abbreviations, that are also ordinary words."""
    empty_values: Words = frozenset()
    """What fills a field that has no value."""

    # names.yaml
    titles: WordTraits = {}
    academic_titles: Phrases = ()
    """As written, with their capitals and full stops: Priv.-Doz. They join the name that follows."""
    title_additions: Phrases = ()
    """The "med." of "Dr. med."."""
    title_parts: Words = frozenset()
    """The words of those two lists that are nobody's name."""
    particles: WordTraits = {}
    after_names: Words = frozenset()
    """In a script without spaces, the honorifics and function words at which a name ends."""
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

    # private.yaml: signs that a famous name's bearer is a private person
    before_a_private_name: Phrases = ()
    """Introductions, greetings, farewells, roles and dealings: I am, dear, patient, refund."""
    after_a_private_name: Phrases = ()
    own_possessives: Words = frozenset()
    """Whoever follows one of these within a few words is the writer's own: my old flatmate."""
    admiring_words: Words = frozenset()
    """Unless one of these is among those words: my favourite author."""
    private_belongings: Words = frozenset()
    """What a file holds on a customer or a patient: invoice, appointment."""
    third_possessives: Words = frozenset()
    offices: Words = frozenset()
    """These may stand in a famous name: President Lincoln."""
    birth_links: Words = frozenset()
    """The words between a name and its date of birth."""

    # dates.yaml
    months: tuple[Annotated[OrderedWords, Field(min_length=12, max_length=12)], ...] = ()
    """Rows from January on, the full names first. A shifted date is written from the first row that has its month."""
    short_months: tuple[Annotated[OrderedWords, Field(min_length=12, max_length=12)], ...] = ()
    """Abbreviations that count only after a day, amid words of their own language: "out" and "set" are English too."""
    other_month_names: Words = frozenset()
    """Detected as months, but in no row to write a shifted date from."""
    weekdays: tuple[Annotated[OrderedWords, Field(min_length=7, max_length=7)], ...] = ()
    """Rows from Monday on, the full names first."""
    day_ordinals: Words = frozenset()
    day_suffixes: Words = frozenset()
    """3rd, 1er."""
    day_range_links: Phrases = ()
    """3 to 5 May."""
    day_month_links: Phrases = ()
    """3 de mayo."""
    month_year_links: Phrases = ()
    """mayo del 2021."""
    date_prepositions: Phrases = ()
    """After one of these, "3.5." and "03/05" are a day and a month."""
    time_prepositions: Phrases = ()
    hour_words: Words = frozenset()
    """These follow a time of day."""
    around_a_year: Words = frozenset()
    """With these, a year is still no more than a year: since 2019."""
    around_a_day: Words = frozenset()
    """The other words that a date may hold."""
    before_other_numbers: Words = frozenset()
    """After one of these, four digits may be no year: room 2019."""

    # ages.yaml
    numerals: tuple[Annotated[OrderedWords, Field(min_length=29, max_length=29)], ...] = ()
    """A row of 0 to 19, the tens and 100. `/` parts a number's spellings, and `_` joins the words of one."""
    number_links: Words = frozenset()
    """noventa y dos."""
    year_units: Words = frozenset()
    month_units: Words = frozenset()
    week_units: Words = frozenset()
    day_units: Words = frozenset()
    halves: Phrases = ()
    """Two and a half years."""
    around_an_age: Words = frozenset()
    """The other words that an age may hold."""
    years_of_age: Words = frozenset()
    """After a number, these make it a count of years, and so perhaps an age."""
    after_an_age: Phrases = ()
    """These make it an age: years old."""
    before_an_age: Phrases = ()
    """So do these: aged."""
    before_a_stated_age: Phrases = ()
    """These do if the clause ends with the number: I am."""
    before_years_of_age: Phrases = ()
    """These do if one of `years_of_age` follows the number: tengo."""
    before_a_top_age: Phrases = ()
    """These do if the number is over 89."""
    before_a_decade_of_age: Words = frozenset()
    """In her nineties."""
    top_age_stems: Words = frozenset()
    """A word that holds one of these may be a number over 89."""
    top_age_nouns: Words = frozenset()

    # numbers.yaml
    spoken_digits: Words = frozenset()
    currencies: Words = frozenset()
    magnitudes: Words = frozenset()

    # sums.yaml
    number_parts: Words = frozenset()
    """What numbers are made of when written out, as words or inside one word."""
    sum_words: Words = frozenset()
    """The other words of a sum that is written out, besides `currencies`."""

    # clinical.yaml
    after_an_eponym: Words = frozenset()
    """Before one of these, a name is that of a scale or a disease: Glasgow Coma Scale."""
    clinical_abbreviations: Words = frozenset()

    # qualifiers.yaml
    after_a_sum: Phrases = ()
    """The strict policy masks these with the sum: a month."""
    after_a_nationality: Phrases = ()
    """And these with the nationality: citizen."""
    fact_words: Mapping[str, Words] = {}
    """By label, words that hardly ever stand for anything but a personal fact."""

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
    local_street_types: Words = frozenset()
    """Before the name, but only amid words of their own language: 3 place Bellecour, C/ Mayor 12."""
    street_endings: Words = frozenset()
    """Joined to the name: Lindenweg 12."""
    any_case_street_endings: Words = frozenset()
    """Those of `street_endings` that count in lower case and in capitals too."""
    ambiguous_street_endings: Words = frozenset()
    """These count only before a postcode, and so do the next."""
    street_openers: Phrases = ()
    """As written: Am Markt 3."""
    not_streets: Words = frozenset()
    """Ordinary words with a street's ending, and the ends of such words."""
    house_number_words: Words = frozenset()
    without_number: Words = frozenset()
    """In place of the house number: s/n."""
    unit_words: Words = frozenset()
    """Before the number or the letter of a flat, a floor or a stairway."""
    floor_words: Words = frozenset()
    """After the number of a floor."""
    door_words: Words = frozenset()
    """A door or a floor that needs no number: izquierda."""
    street_connectives: Words = frozenset()
    """Articles and prepositions inside a street's name."""
    not_in_street_names: Words = frozenset()
    post_boxes: Words = frozenset()
    place_prefixes: Words = frozenset()
    """Part of the place name that they precede: Port Talbot."""
    town_prefixes: Words = frozenset()
    """The same, but only after a postcode: Bad Honnef."""

    # cues.yaml
    cues: Mapping[str, Mapping[CuePosition, Words]] = {}
    """The phrases that announce a value, by the cue's name in `detect/cues.py`. `_` joins the words of a phrase."""
    phone_context: Words = frozenset()
    card_context: Words = frozenset()
    vehicle_context: Words = frozenset()
    cue_verbs: Words = frozenset()
    """Between a cue and its value, beyond the English ones: Passwort lautet."""
    number_labels: Words = frozenset()
    """After a cue, as "number" and "no." are."""

    # known.yaml, for the values of typed columns
    word_names: Words = frozenset()
    """More names that are ordinary words. Unlike `everyday_words`, they do not hold the detector back."""
    determiners: Words = frozenset()
    """After one of these, a word in lower case is no name."""
    before_a_name: Words = frozenset()
    before_a_place: Words = frozenset()
    before_a_month: Words = frozenset()
    after_a_name: Words = frozenset()
    """Verbs whose subject is usually a person."""
    opening_names: Words = frozenset()
    """Names that also open a sentence as a verb or an adjective."""
    not_after_a_name: Words = frozenset()
    """These show that the word before them is a verb or an adjective: Hope you, Will call, Nice to."""
    mailboxes: Words = frozenset()
    """Local parts of e-mail addresses that name nobody."""
    legal_forms: Words = frozenset()
    """People leave these off an organization's name."""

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
    cities: Phrases = ()
    """Where Faker lists none."""
    foreign_name_words: Words = frozenset()
    """The titles and particles of other languages that stay in a surrogate."""
    foreign_months: OrderedWords = ()
    """The languages whose months are shifted too, by their codes."""
    date_links: Words = frozenset()
    """What may stand between the day, the month and the year of a date that is shifted."""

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


class Profile(BaseModel):
    """The keys of a folder's `profile.yaml`: what holds for its language as a whole."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    supported: bool = False
    """Whether the folder is complete. A run warns of text in any other language."""
    frequent_words: Words = frozenset()
    """A rule that holds in one supported language only looks for these around its match."""
    capitalizes_nouns: bool = False
    """If so, a capital after an article does not show a surname."""
    units_before_tens: bool = False
    """As in "zweiundneunzig"."""
    faker_locales: OrderedWords = ()
    """Surrogates take their names from all of these, and their places and jobs from the first."""
    phone_regions: OrderedWords = ()
    """Where a number without a country code may be from, the likeliest first."""
