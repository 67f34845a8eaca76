"""The words around a person's name, selected by their traits from the lists of all languages."""

from functools import cache

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.languages.vocabulary import with_trait, without_trait
from leakgauge.text.patterns import any_capitalized, any_of

TITLES = without_trait(ALL_LANGUAGES.titles, "role")
COURTESY_TITLES = with_trait(ALL_LANGUAGES.titles, "courtesy")
ANNOUNCING_TITLES = with_trait(ALL_LANGUAGES.titles, "announces_name") - COURTESY_TITLES
TITLES_IN_NAMES = with_trait(ALL_LANGUAGES.titles, "part_of_name")
ANY_CASE_TITLES = with_trait(ALL_LANGUAGES.titles, "any_case")
PARTICLES = frozenset(ALL_LANGUAGES.particles)
SUFFIXES = frozenset(ALL_LANGUAGES.suffixes)

NOT_NAME_PARTS = TITLES | PARTICLES | SUFFIXES | ALL_LANGUAGES.not_names | ALL_LANGUAGES.title_parts
"""On its own, none of these is a mention of the person whose name holds it."""

# These identify nobody, so a pseudonym may keep them.
SAFE_TITLES = without_trait(ALL_LANGUAGES.titles, "identifying")
SAFE_PARTICLES = without_trait(ALL_LANGUAGES.particles, "identifying") | ALL_LANGUAGES.name_connectives
SAFE_SUFFIXES = without_trait(ALL_LANGUAGES.suffixes, "identifying")

AFTER_A_TITLE = rf"(?: ?{any_of(ALL_LANGUAGES.title_additions)}){{0,4}}(?: |(?<=\.))"
"""A pattern for what stands between a title and the next word."""
TITLE_IN_NAME = (
    rf"(?:(?:{any_of(ALL_LANGUAGES.academic_titles)}"
    rf"|(?:{any_capitalized(TITLES_IN_NAMES)}|(?i:{any_of(ANY_CASE_TITLES)}))\.?){AFTER_A_TITLE})"
)
"""A pattern for one title that joins a name, up to the next word: "Dr. med. "."""


@cache
def common_words() -> frozenset[str]:
    """Frequent English words, in lower case."""
    from faker.providers.lorem.en_US import Provider

    return ALL_LANGUAGES.ordinary_words.union(Provider.word_list, *Provider.parts_of_speech.values())
