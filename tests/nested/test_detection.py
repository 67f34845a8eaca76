import json

import pytest

from leakgauge import Anonymizer, AnonymizerConfig, Candidate, Span
from support.llm_server import completion, knowing

CALL = "call_Ab12Cd34Ef56Gh78"
ARGUMENTS = {"name": "Marijke Dekker", "patient_id": 4839201, "phone": 31612345678}
TOOL = {
    "name": "find_patient",
    "description": "Finds a patient by name.",
    "parameters": {
        "type": "object",
        "properties": {
            "city": {"type": "string", "description": "The city and state, e.g. San Francisco, CA"},
            "gender": {"type": "string", "enum": ["male", "female"]},
            "age": {"type": "integer", "minimum": 18},
        },
        "required": ["city"],
    },
}
CHAT = {
    "model": "claude-3-5-sonnet-20241022",
    "tools": [{"type": "function", "function": TOOL}],
    "messages": [
        {"role": "user", "content": [{"type": "text", "text": "Hi,\nMarijke Dekker here."}]},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [
                {
                    "id": CALL,
                    "type": "function",
                    "function": {"name": "find_patient", "arguments": json.dumps(ARGUMENTS)},
                }
            ],
        },
        {"role": "tool", "tool_call_id": CALL, "content": json.dumps({"doctor": "Jürgen Groß"})},
    ],
    "usage": {"total_tokens": 123456},
    "embedding": [-0.9483818017769274, 0.18207475720918764],
}


def anonymizer(judge=None, **settings):
    defaults = {"whole_record": True, "strategy": "placeholder", "detector": "rules"}
    return Anonymizer(AnonymizerConfig(**defaults | settings), judge=judge)


def anonymized(row, **settings):
    return anonymizer(**settings).run([row]).rows[0]


class Listing:
    version = "1"

    def __init__(self, *values):
        self.values = values

    def find(self, texts):
        return [[Candidate(value, "identifier") for value in self.values] for _ in texts]


def test_a_chat_loses_its_people_and_nothing_of_its_format():
    bundled = anonymizer(detector="default")
    result = bundled.evaluate(bundled.run([CHAT]))
    expected = json.dumps(CHAT).replace("Marijke Dekker", "[PERSON_1]")
    expected = expected.replace(r"J\\u00fcrgen Gro\\u00df", "[PERSON_2]")
    expected = expected.replace("4839201", r"\"[MEDICAL_RECORD_NUMBER_1]\"")
    assert json.dumps(result.rows[0]) == expected.replace("31612345678", r"\"[PHONE_NUMBER_1]\"")
    assert result.outcomes[0].coverage.leaks == []


def test_a_place_in_the_format_exempts_no_personal_data():
    row = {
        "role": "Anna Berg",
        "type": "nora@example.org",
        "model": "Tomasz Wrona",
        "tool_call_id": "+49 171 2345678",
        "count": 4111111111111111,
        "function": {"name": "email_anna_berg", "parameters": {"type": "object", "description": "Ask bo@example.org"}},
        "calls": [{"id": "call_Wrona"}],
        "scores": {"Priya Raman": 1},
    }
    output = json.dumps(anonymized(row, detector="default")).lower()
    assert [one for one in ("berg", "nora", "wrona", "2345678", "4111", "bo@", "priya", "raman") if one in output] == []


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ({"phones": [31612345678, 4917112345]}, "4917112345"),
        ({"customer": {"name": "Hope"}}, "Hope"),
        ({"user": {"id": 42}}, "42"),
        ({"coordinates": [-0.12761, 51.50722]}, "12761"),
        ({"attributes": [{"key": "user.full_name", "value": {"stringValue": "will summer"}}]}, "summer"),
        ({"role": "user", "name": "aberg", "content": "Hello"}, "aberg"),
        ({"a": json.dumps({"b": json.dumps({"last_name": "Groß"})})}, "Gro"),
    ],
)
def test_a_key_is_context_wherever_it_stands(row, value):
    assert value not in json.dumps(anonymized(row))


@pytest.mark.parametrize("strategy", ["redact", "mask"])
def test_keys_and_call_ids_that_are_hidden_stay_apart(strategy):
    ids = ["a@example.org", "b@example.org"]
    row = {"seen": dict.fromkeys(ids, 1), "tool_calls": [{"id": one} for one in ids], "tool_call_id": ids[1]}
    output = anonymized(row, strategy=strategy)
    assert "example" not in json.dumps(output)
    assert len(output["seen"]) == 2
    assert output["tool_calls"][0]["id"] != output["tool_calls"][1]["id"] == output["tool_call_id"]


def test_a_surrogate_for_a_number_is_a_number():
    row = {"patient_id": 4839201, "lat": 48.85661, "note": "MRN 4839201"}
    output = anonymized(row, strategy="substitute")
    assert (type(output["patient_id"]), type(output["lat"])) == (int, float)
    assert int(output["note"].removeprefix("MRN ")) == output["patient_id"] != row["patient_id"]


def test_a_value_has_one_hash_inside_and_outside_json():
    texts = ["Groß", json.dumps({"who": "Groß"})]
    plain, cell = anonymizer(whole_record=False, strategy="hash", deny=["Groß"]).run(texts).rows
    assert json.loads(cell["text"])["who"] == plain["text"] != "Groß"


def test_the_judge_finds_an_escaped_leak_and_counts_no_word_of_the_format():
    judged = anonymizer(Listing("Jürgen Groß", CALL, "find_patient", "role"))
    (outcome,) = judged.evaluate(judged.run([CHAT])).outcomes
    (leak,) = outcome.coverage.findings
    assert (leak.value, leak.verdict) == ("Jürgen Groß", "leaked")
    assert outcome.document.text[slice(*leak.occurrences[0])] == r"J\\u00fcrgen Gro\\u00df"


def test_a_repair_stays_valid():
    row = anonymizer(Listing("Jürgen Groß"), repair=True).run([CHAT]).rows[0]
    assert json.loads(row["messages"][2]["content"]) == {"doctor": "[IDENTIFIER_1]"}


def test_a_plug_in_gets_a_cell_as_it_is_and_its_span_breaks_nothing():
    class Everything:
        version = "1"

        def detect(self, texts):
            return [[Span(0, len(text), "person")] for text in texts if json.loads(text)]

    config = AnonymizerConfig(strategy="mask")
    (row,) = Anonymizer(config, detector=Everything()).run([json.dumps({"name": "Zoë", "age": 41})]).rows
    assert json.loads(row["text"]) == {"name": "***", "age": "**"}


def test_a_rewrite_stays_valid_whatever_the_llm_replies_or_is_withheld(llm):
    judge, reply = knowing({"Zorvath": "person"}), 'Someone said "no"\n}'
    llm.respond = lambda one: completion({"rewritten_text": reply}) if one.asks_for("rewritten_text") else judge(one)
    rows = [{"role": "user", "content": "Zorvath would not come today"}, {"Zorvath": 1}]
    result = anonymizer(strategy="rewrite", **llm.settings()).run(rows)
    assert result.rows == [{"role": "user", "content": reply}, None]


def test_a_rewrite_leaves_the_replacement_of_a_typed_value_alone(llm):
    judge = knowing({})
    llm.respond = lambda one: completion({"rewritten_text": "New"}) if one.asks_for("rewritten_text") else judge(one)
    columns = {"home": {"label": "street_address", "strategy": {"kind": "redact", "template": "a street of some town"}}}
    row = {"home": "Am Eck 3", "content": "Nobody would come in today"}
    result = anonymizer(strategy="rewrite", columns=columns, **llm.settings()).run([row])
    assert result.rows == [{"home": "a street of some town", "content": "New"}]
