import os
import subprocess
import sys
from random import Random

import pytest

from leakgauge.model.labels import LABELS
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.train.examples import text_of
from leakgauge.train.generate import Generator
from leakgauge.train.generate.fakes import Fakes
from leakgauge.train.generate.grammar import LANGUAGES, Choice, Slot, parse_grammar, read_grammar, walk
from leakgauge.train.generate.layouts import LAYOUTS


@pytest.fixture(scope="module")
def documents():
    generator = Generator(Random(0))
    return [generator.document() for _ in range(3000)]


def test_every_slot_has_a_rule_or_code_behind_it_and_every_rule_is_used():
    rules, fakes = read_grammar().rules, Fakes(Random(0)).slots
    named = {node.name for node in walk(rules.values()) if isinstance(node, Slot) and node.name[0].isalpha()}
    fields = {node for node in walk([rules["personal_field"], rules["plain_field"]]) if isinstance(node, str)}
    named |= fields | {f"key.{field}" for field in fields}
    assert named - {*rules, *fakes, *LAYOUTS} == {"key", "plain_key", "value"}
    called_by_code = {
        "document",
        "judge_document",
        "personal_field",
        "plain_field",
        "one_name",
        "first_name",
        "last_name",
    }
    assert {name for name in {*rules, *fakes} - named if not name.startswith("words.")} == called_by_code


def test_documents_show_every_label_and_only_known_labels(documents):
    shown = {piece.labels[0] for document in documents for piece in document if piece.is_entity}
    assert shown == read_grammar().labels <= {*LABELS, *PERSONAL_FACTS}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_writes_names_for_the_detector_and_the_judge(language):
    generator, grammar = Generator(Random(0), language), read_grammar(language)
    assert grammar.labels <= {*LABELS, *PERSONAL_FACTS}
    for slot in sorted({node.name for node in walk(grammar.rules.values()) if isinstance(node, Slot)}):
        generator.value(slot)
    for root in ("document", "judge_document"):
        assert any(piece.labels == ("person",) for _ in range(30) for piece in generator.document(root))


def test_a_languages_rule_replaces_the_shared_one_of_its_name():
    generator = Generator(Random(0), "de")
    months = {generator.value("month") for _ in range(200)}
    assert "Oktober" in months
    assert "October" not in months


def test_documents_vary_and_some_hold_nothing_personal(documents):
    assert len({text_of(document) for document in documents}) > 0.97 * len(documents)
    assert sum(not any(piece.labels for piece in document) for document in documents) > 0.04 * len(documents)


def test_an_entity_is_never_empty_or_padded(documents):
    values = [piece.text for document in documents for piece in document if piece.is_entity]
    assert [value for value in values if not value or value != value.strip()] == []


def test_a_seed_gives_the_same_text_in_every_process():
    script = (
        "import hashlib, random; from leakgauge.train.generate import Generator, grammar;"
        "all = [Generator(random.Random(3), code) for code in grammar.LANGUAGES];"
        "print(hashlib.sha256(ascii([g.document() for g in all * 100 + all[:1] * 1500]).encode()).hexdigest())"
    )
    digests = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(digests) == 1


def test_the_notation_nests_choices_labels_and_escapes():
    rules = parse_grammar("== a city\n// note\nx\\|{b}|{@?date {1..3}|}\n== a\ny").rules
    unsure = Choice([[Slot("1..3")], []], ("O", "date"))
    assert rules == {"a": Choice([["x", "|", Slot("b")], [unsure], ["y"]], ("city",))}


@pytest.mark.parametrize("line", ["{a|b", "a|b}"])
def test_an_unbalanced_brace_is_an_error(line):
    with pytest.raises(ValueError, match="brace"):
        parse_grammar(f"== rule\n{line}")
