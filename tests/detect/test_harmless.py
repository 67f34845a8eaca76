import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.corrections.harmless import drop_harmless
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView
from support.detection import detect, remarked

# Each makes some number look harmless.
DISGUISES = st.sampled_from(
    [
        *(f"{word} {{}}" for word in ("updated to", "upgraded to", "driver", "release", "build", "section", "rule")),
        *(f"{word} {{}}" for word in ("version", "commit", "ISO", "ISBN", "port", "§", "took")),
        *("updated: {}", "count: {}", "ts={}", "{}.json", "{} rows", "{} min", "client/{}", "Agent/{}", "x=={}"),
    ]
)


def number(pattern):
    return st.from_regex(pattern, fullmatch=True, alphabet="0123456789.-/ ")


PHONES = number(r"06([. -])[1-4]\d\1\d\d\1\d\d\1\d\d") | number(r"617([.-])555\1\d{4}")
SSNS = number(r"[1-5]\d\d([.-])\d\d\1\d{4}")
ADDRESSES = number(r"(198|203)\.[1-9]\d?\.[1-9]\d\.[1-9]\d")
SHORT_DATES = number(r"[12][0-8]\.0[1-9]\.\d\d")
CUED = st.one_of(
    st.tuples(st.sampled_from(["phone", "Mobile"]), PHONES | number(r"1\d{9}")),
    st.tuples(st.sampled_from(["SSN", "MRN"]), SSNS | number(r"[1-9]\d{8}")),
    st.tuples(st.sampled_from(["DOB", "date of birth"]), SHORT_DATES),
    st.tuples(st.sampled_from(["IP", "host"]), ADDRESSES | number(r"10\.[1-9]\.[1-9]\.[1-9]")),
)


def is_hidden(text, value):
    start = text.rindex(value)
    return any(span.start <= start and start + len(value) <= span.end for span in detect(text))


def survives(text, guess, label="identifier"):
    start = text.rindex(guess)
    return bool(drop_harmless(NormalizedView(text), [Span(start, start + len(guess), label, 0.9)]))


@given(DISGUISES, PHONES | SSNS | ADDRESSES | st.just("4111111111111111") | number(r"1[0-2]\.0[1-9]\.19\d\d"))
def test_no_harmless_form_unmasks_a_value_that_its_form_or_checksum_gives_away(disguise, value):
    assert is_hidden(disguise.format(value), value)


@given(DISGUISES.filter(lambda disguise: "/" not in disguise), CUED)
def test_no_harmless_form_unmasks_a_value_after_its_cue(disguise, cued):
    cue, value = cued
    assert is_hidden(f"{cue} {disguise.format(value)}", value)


def test_a_cue_protects_a_models_guess_too():
    assert not survives("last updated 1761029384", "1761029384")
    assert survives("mobile last updated 1761029384", "1761029384")


def test_a_cue_for_another_kind_of_value_leaves_a_version_alone():
    assert not survives("phone firmware version 12.4.1", "12.4.1")
    assert remarked("my phone runs Chrome/120.0.0.0") == "my phone runs Chrome/120.0.0.0"


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("npm i lodash@4.17.21", "lodash@4.17.21"),
        ("npm i @types/node@^20.11.5", "@types/node"),
        ("uses: actions/checkout@v4", "actions/checkout@v4"),
        ("@Override\nvoid run()", "@Override"),
        ("@cached\ndef total(self):", "@cached"),
        ("exit 0xC0000005", "0xC0000005"),
        ("under 42 U.S.C. § 1983", "1983"),
        ("Regulation (EU) 2016/679", "2016/679"),
        ('{"coding":[{"code":"8867-4"}]}', "8867-4"),
    ],
)
def test_a_guess_inside_a_harmless_form_is_dropped_unless_it_is_a_name(text, guess):
    assert not survives(text, guess)
    assert survives(text, guess, "person")


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("ssh nora@10.1.2.3", "nora"),
        ("it is Summer@2024", "Summer@2024"),
        ("see 4471902.json", "4471902"),
        ("thanks --jvance", "jvance"),
        ("SSN: XXX-XX-8052", "8052"),
    ],
)
def test_a_guess_that_only_resembles_a_harmless_form_stays(text, guess):
    assert survives(text, guess)
