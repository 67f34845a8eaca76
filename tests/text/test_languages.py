import re
from importlib import import_module

import pytest
from pydantic import ValidationError

from leakgauge.detect.cues import CUES
from leakgauge.text.languages import ALL_LANGUAGES, BESIDES_ENGLISH, ENGLISH, PROFILES, merge_languages, read_languages
from leakgauge.text.name_words import SAFE_PARTICLES, SAFE_SUFFIXES, SAFE_TITLES
from leakgauge.text.patterns import any_of
from leakgauge.train.generate.grammar import read_grammar, walk


@pytest.fixture
def load(tmp_path):
    def write_and_read(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")
        return merge_languages(read_languages(tmp_path).values())

    return write_and_read


def test_a_new_folder_adds_its_words_phrases_and_traits(load):
    merged = load(
        {
            "aa/names.yaml": "titles: {dr: [any_case]}\nname_introductions: my name is",
            "aa/cues.yaml": "cues: {city: {keys: town}}",
            "bb/all.yaml": "titles: {dr: [role], pan: []}\nname_introductions: jag är\ncues: {city: {keys: ort}}",
            "bb/empty.yaml": "",
        }
    )
    assert merged.titles == {"dr": {"any_case", "role"}, "pan": set()}
    assert merged.name_introductions == ("my name is", "jag är")
    assert merged.cues == {"city": {"keys": {"town", "ort"}}}


@pytest.mark.parametrize("word", ["no", "on", "null", "007"])
def test_a_word_is_never_read_as_another_yaml_type(load, word):
    assert load({"no/words.yaml": f"stop_words: {word}"}).stop_words == {word}


def test_rows_follow_precedence_and_a_language_without_one_comes_last(load):
    ranks = {"aa": "", "bb": "precedence: 10", "cc": "precedence: 2"}
    files = {f"{code}/dates.yaml": f"{rank}\nweekdays: [{f'{code} ' * 7}]" for code, rank in ranks.items()}
    assert [row[0] for row in load(files).weekdays] == ["cc", "bb", "aa"]


@pytest.mark.parametrize(
    "content", ["stopwords: a", "titles: {dr: [famous]}", "months: [jan feb]", "cues: {city: {nowhere: town}}"]
)
def test_a_mistake_in_the_data_is_an_error(load, content):
    with pytest.raises(ValidationError):
        load({"aa/words.yaml": content})


def test_every_cue_has_phrases_and_every_phrase_a_cue():
    assert ALL_LANGUAGES.cues.keys() == CUES.keys()


def test_an_empty_word_list_matches_nothing():
    assert not re.search(any_of(frozenset()), "any text")


@pytest.mark.parametrize("word", ["lord", "lady", "das", "le", "al", "rn"])
def test_a_word_that_may_be_a_name_is_never_kept_in_a_pseudonym(word):
    assert word not in SAFE_TITLES | SAFE_PARTICLES | SAFE_SUFFIXES


def test_the_generator_writes_only_titles_that_a_language_lists():
    written = {node.lower().rstrip(".") for node in walk([read_grammar().rules["honorific"]]) if isinstance(node, str)}
    assert {"mr", "frau"} <= written <= ALL_LANGUAGES.titles.keys()


@pytest.mark.parametrize("code", BESIDES_ENGLISH)
def test_a_supported_language_has_cues_for_every_label_that_english_has(code):
    def labels(words):
        return {CUES[name].label for name in words.cues}

    # The first is American, and the second has one name everywhere.
    assert labels(ENGLISH) - labels(BESIDES_ENGLISH[code]) <= {"ssn", "iban"}


@pytest.mark.parametrize("code", BESIDES_ENGLISH)
def test_no_stop_word_of_another_language_is_a_name(code):
    locales = ["en", "en_IN", *(locale for profile in PROFILES.values() for locale in profile.faker_locales)]
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    names = {name.lower() for provider in providers for name in (*provider.first_names, *provider.last_names)}
    assert not BESIDES_ENGLISH[code].stop_words & (names | set(ALL_LANGUAGES.particles))
