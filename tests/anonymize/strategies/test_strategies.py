import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import ValidationError

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.errors import SettingsError, StepError
from leakgauge.model.spans import Span
from support.replacing import KEY, OTHER_KEY, anonymized, compose, replacements
from support.values import VALUES

CARD = ("credit_card", "4111-1111-1111-1234")


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("redact", "[REDACTED_CREDIT_CARD]"),
        ({"kind": "redact", "template": "{{{label}}}"}, "{credit_card}"),
        ("placeholder", "[CREDIT_CARD_1]"),
        ("annotate", "<4111-1111-1111-1234, credit_card>"),
        ("mask", "*******************"),
        ({"kind": "mask", "keep_last": 4, "keep_separators": True, "character": "#"}, "####-####-####-1234"),
        ("rewrite", "[CREDIT_CARD_1]"),
        ({"kind": "rewrite", "replace": "redact"}, "[REDACTED_CREDIT_CARD]"),
    ],
)
def test_strategy_writes_its_template(strategy, expected):
    assert anonymized(strategy, "Pay ", CARD, ".") == f"Pay {expected}."


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        (["Nora Vance", "Li Wei", "NORA  VANCE", "Vance", "Dr. Vance", "Wei"], [1, 2, 1, 1, 1, 2]),
        (["Nora Vance", "Tom Vance", "Vance", "Tom"], [1, 2, 3, 2]),
        (["Mr Vance", "Mrs Vance"], [1, 2]),
    ],
)
def test_mentions_of_one_person_share_a_number(names, numbers):
    assert replacements("placeholder", *(("person", name) for name in names)) == [f"[PERSON_{n}]" for n in numbers]


def test_numbers_run_across_labels_when_the_template_has_none():
    strategy = {"kind": "placeholder", "template": "#{number}"}
    assert replacements(strategy, ("person", "Nora"), ("city", "Oslo")) == ["#1", "#2"]


def test_hash_follows_the_value_and_the_key():
    first, same, other = replacements("hash", ("person", "Nora"), ("person", "NORA"), ("person", "Norb"))
    assert re.fullmatch(r"\[PERSON_[0-9a-f]{16}\]", first)
    assert first == same != other
    assert anonymized("hash", ("person", "Nora"), key=OTHER_KEY) != first


def test_a_label_takes_its_own_strategy_then_its_parents_then_the_runs():
    chosen = {"PER": "mask", "surname": "placeholder"}
    found = [("first_name", "Nora"), ("last_name", "Vance"), ("city", "Oslo")]
    assert replacements("redact", *found, label_strategies=chosen) == ["****", "[LAST_NAME_1]", "[REDACTED_CITY]"]


def test_the_users_aliases_name_labels_too():
    class Combined(StrategySettings):
        label_aliases: dict[str, str]

    settings = Combined(label_aliases={"client": "person"}, label_strategies={"client": "mask"})
    assert settings.strategy_for("first_name").kind == "mask"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (False, False, False)),
        ({"label_strategies": {"email": "hash", "city": "annotate"}}, (False, True, True)),
        ({"strategy": {"kind": "rewrite", "replace": "substitute"}}, (True, True, False)),
    ],
)
def test_settings_say_what_the_run_needs(settings, expected):
    parsed = StrategySettings(**settings)
    assert (parsed.rewrites, parsed.needs_key, parsed.reveals_values) == expected
    assert StrategySettings.model_validate_json(parsed.model_dump_json()) == parsed


@pytest.mark.parametrize(
    "settings",
    [
        {"strategy": "shred"},
        *(
            {"strategy": {"kind": "redact", "template": one}}
            for one in ("{value}", "{", "{}", "{label.upper}", "{label:9}")
        ),
        {"strategy": {"kind": "hash", "template": "[{LABEL}]"}},
        {"strategy": {"kind": "substitute", "instructions": "Be brief."}},
        {"strategy": {"kind": "rewrite", "replace": "annotate"}},
        {"strategy": "rewrite", "label_strategies": {"city": "annotate"}},
        {"label_strategies": {"city": "rewrite"}},
        {"label_strategies": {"PER": "mask", "person": "hash"}},
    ],
)
def test_unsound_settings_are_rejected(settings):
    with pytest.raises(ValidationError):
        StrategySettings(**settings)


def test_a_keyed_strategy_refuses_to_run_without_a_key():
    with pytest.raises(SettingsError):
        Replacer(StrategySettings(strategy="hash"), None)


@pytest.mark.parametrize("ranges", [[(0, 3), (2, 4)], [(3, 4), (0, 1)], [(2, 9)], [(-1, 2)], [(1, 1)]])
def test_unsound_spans_fail_rather_than_copy_text(ranges):
    with pytest.raises(StepError):
        Replacer(StrategySettings(), None).apply("Nora", [Span(*one, "person") for one in ranges])


def test_threads_sharing_a_replacer_get_the_serial_result():
    replacer = Replacer(StrategySettings(strategy="substitute"), KEY)
    records = [compose(mention, " and ", CARD) for mention in VALUES.items()]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda record: replacer.apply(*record), records))
    assert together == [replacer.apply(*record) for record in records]
