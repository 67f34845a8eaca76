import pytest
from faker import Faker
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.measure.audit.other_records import compare_records
from leakgauge.measure.audit.outputs import Output
from leakgauge.model.document import Document
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.step import join
from leakgauge.pipeline.steps import adopt_step
from leakgauge.sample import SAMPLE
from support.jobs import read_lines

TEXTS = [
    "Please call Nora Vance at 415-555-0171 about the interest rate.",
    "Mail Robert Smith at bob.smith@example.org before noon.",
    "Helen Porter has SSN 536-90-4399 and lives in Denver.",
]
LETTERS = [f"Dear {name}, your order 481{n} has shipped." for n, name in enumerate(["Nora Vance", "Bo Li", "Ivo Katz"])]
SAMPLE_TEXTS = [line["text"] for line in read_lines(SAMPLE)]
either_strategy = pytest.mark.parametrize("strategy", ["redact", "rewrite"])


def errors(texts, outputs, strategy="redact"):
    output = Output("out", column="out")
    pairs = enumerate(zip(texts, outputs, strict=True))
    records = [Document(key, key + 1, str(key), text, extra={"out": new}) for key, (text, new) in pairs]
    loaded = list(map(Outcome.of, compare_records(lambda: records, [output])))
    outcomes = join(loaded, adopt_step(output).run(Context(AnonymizerConfig(strategy=strategy)), loaded))
    assert all((one.anonymized_text is None) == bool(one.error) for one in outcomes)
    return [outcome.error for outcome in outcomes]


@either_strategy
@pytest.mark.parametrize(
    "output",
    [
        *(
            "",
            None,
            "nan",
            "NaN",
            "None",
            "NULL",
            "#N/A",
            "<NA>",
            "[object Object]",
            "-",
            "0",
            "False",
            "[ERROR]",
            "...",
        ),
        "ERROR: rate limit exceeded",
        '{"error": {"code": 429}}',
        "I'm sorry, but I can't help with that call.",
        "Dienst vorübergehend nicht erreichbar",
        "The quarterly figures were presented to the board.",
    ],
)
@pytest.mark.parametrize("text", [TEXTS[0], "帕特尔先生昨天打电话询问发票"])
def test_an_output_that_is_no_version_of_its_text_fails_alone(text, output, strategy):
    assert [bool(error) for error in errors([text, TEXTS[1]], [output, TEXTS[1]], strategy)] == [True, False]


def test_one_message_for_different_texts_fails_even_where_it_shares_a_word():
    outputs = [f"Monthly rate quota used up, request {number}f3" for number in range(3)]
    assert all(errors(TEXTS, outputs))


@either_strategy
@pytest.mark.parametrize("texts", [TEXTS, LETTERS, ["Nora Vance", "Bo Li", "Ivo Katz"]])
def test_originals_one_row_off_belong_to_another_row(texts, strategy):
    assert set(errors(texts, texts[1:] + texts[:1], strategy)) == {"adopt: the anonymized text belongs to another row"}


def test_partly_masked_rows_of_one_template_are_no_surrogates_of_each_other():
    outputs = [letter.replace(f"481{number}", "<ID>") for number, letter in enumerate(LETTERS)]
    assert not any(errors(LETTERS, outputs))
    assert all(errors(LETTERS, outputs[1:] + outputs[:1]))


@pytest.mark.parametrize("output", ["500", "HTTP 503", '{"status": 429}', "#DIV/0!", "False", "Dienst Gestoppt"])
def test_a_column_of_messages_fails_on_texts_without_prose_too(output):
    assert all(errors(["Nora Vance, 415-555-0171", "Bo Li, 202-555-0143", "Ivo Katz"], [output] * 3))


def test_the_outputs_of_another_file_fail_as_a_column():
    assert all(errors(SAMPLE_TEXTS[:20], SAMPLE_TEXTS[20:]))


@pytest.mark.parametrize("template", ["Thanks {first_name}", "{name}", "Order shipped to {state} on {day_of_week}."])
def test_surrogates_that_equal_other_rows_by_chance_pass(template):
    faker = Faker()
    faker.seed_instance(0)
    texts, outputs = ([faker.parse(template.replace("{", "{{").replace("}", "}}")) for _ in range(300)] for _ in "ab")
    assert not any(errors(texts, outputs))


def test_a_text_that_is_mostly_values_does_not_align_with_just_anything():
    assert all(errors(["Driver license D9487336 belongs to Dana Oliver."], ["Ship to <PERSON>, <LOCATION> 83784."]))


@given(st.permutations(range(12)))
def test_exactly_the_rows_that_moved_fail(order):
    failed = errors(SAMPLE_TEXTS[:12], [SAMPLE_TEXTS[row] for row in order])
    assert [bool(error) for error in failed] == [row != place for place, row in enumerate(order)]


@pytest.mark.parametrize(
    ("texts", "outputs"),
    [
        (TEXTS[:1], ["Someone should phone a customer about interest rates."]),
        (TEXTS[:2], ["[REDACTED]", "*" * 20]),
        (["Nora Vance", "nora@vance.org", "Bo Li"], ["John Doe", "ann@example.com", "Al Roe"]),
        (["jon cole", "nora@vance.org", "bo@li.org"], ["karen hernandez", "redacted", "redacted"]),
        (["Call Nora at 0171", "Call Bo at 0199"], ["Call name removed at phone number removed"] * 2),
        (["Thanks Nora", "Thanks"], ["Thanks", "Thanks"]),
        (["Error 500 for Nora Vance", "None", ""], ["Error 500 for Ann Lee", "None", ""]),
        (LETTERS, ["Dear John Doe, your order 0000 has shipped."] * 3),
    ],
)
def test_rewrites_masks_and_surrogates_pass(texts, outputs):
    assert not any(errors(texts, outputs))


@pytest.mark.parametrize("strategy", ["redact", "placeholder", "mask", "hash", "substitute", "encrypt"])
def test_our_own_output_passes(strategy, own_home):
    result = Anonymizer(AnonymizerConfig(strategy=strategy)).run(SAMPLE_TEXTS)
    assert not any(errors(SAMPLE_TEXTS, list(result.dataframe["anonymized_text"])))
