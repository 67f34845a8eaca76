import json
import re
import stat
from datetime import date

import pytest
from faker import Faker
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, InputError, LeakgaugeError, Span, restore

REVERSIBLE = ["placeholder", "substitute", "encrypt", "hash"]
ONE_WAY = ["redact", "annotate", "generalize", "mask", {"kind": "mask", "keep_last": 4}]
ADDRESS = 'Flat "B"\\2'
INTRODUCTION = f"I am Nora Vance of {ADDRESS}, 02134. Write to nora@acme.org, or to Will Okafor."
VALUES = {
    "Nora Vance": "person",
    "Will Okafor": "person",
    "nora@acme.org": "email",
    "02134": "postcode",
    ADDRESS: "street_address",
}


class Listed:
    """Finds just the values that it lists at the time."""

    version = "1"

    def __init__(self, values):
        self.values = dict(values)

    def detect(self, texts):
        if any("BREAK" in text for text in texts):
            raise RuntimeError(texts)
        return [
            [
                Span(*found.span(), label)
                for value, label in self.values.items()
                for found in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text)
            ]
            for text in texts
        ]


@pytest.fixture(scope="module", autouse=True)
def _one_key():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEAKGAUGE_KEY", "5f" * 16 + "0123456789abcdef" * 2)
        yield


def anonymizer_for(strategy=None, detector=None):
    config = AnonymizerConfig(strategy=strategy) if strategy else AnonymizerConfig()
    return Anonymizer(config, detector=detector or Listed(VALUES))


def introduced(strategy=None, detector=None):
    conversation = anonymizer_for(strategy, detector).conversation()
    conversation.mask(INTRODUCTION)
    return conversation


@pytest.mark.parametrize("strategy", [None, *REVERSIBLE])
def test_what_is_masked_comes_back(strategy):
    conversation = anonymizer_for(strategy).conversation()
    masked = conversation.mask(INTRODUCTION)
    assert not any(value in masked for value in VALUES)
    assert conversation.restore(masked) == INTRODUCTION


def test_redacting_on_request_is_not_undone():
    conversation = introduced("redact")
    assert conversation.restore(conversation.mask("Nora Vance")) == "[REDACTED_PERSON]"


@pytest.mark.parametrize("strategy", [None, "substitute"])
def test_a_value_found_once_is_masked_where_the_detector_misses_it(strategy):
    detector = Listed(VALUES)
    conversation = introduced(strategy, detector)
    first = conversation.mask("Nora Vance")
    detector.values.clear()
    assert conversation.mask("Ask Nora Vance.") == f"Ask {first}."
    masked = conversation.mask("Will you ask? NORA VANCE and okafor will tell Will about Vance's advance.")
    assert re.findall(r"(?i)nora|okafor|will|\w*vance", masked) == ["Will", "will", "advance"]


@pytest.mark.parametrize("strategy", ["placeholder", "substitute"])
def test_many_values_never_share_a_stand_in(strategy):
    values = {f"{first} {last}": "person" for first in ("Nora", "Ines", "Omar") for last in ("Vance", "Ruiz", "Abara")}
    values |= {"Vance": "person"} | {str(age): "age" for age in range(86, 95)}
    conversation = anonymizer_for(strategy, Listed(values)).conversation()
    stand_ins = [conversation.mask(value) for value in values]
    assert len(set(stand_ins)) == len(values)
    assert list(map(conversation.restore, stand_ins)) == list(values)


@pytest.mark.parametrize("strategy", ["placeholder", "substitute"])
def test_a_stand_in_is_never_text_that_was_really_there(strategy):
    usual = anonymizer_for(strategy).conversation().mask("Nora Vance")
    conversation = anonymizer_for(strategy).conversation()
    assert conversation.mask(f"What is {usual}?") == f"What is {usual}?"
    assert conversation.mask("Nora Vance") != usual
    assert conversation.restore(usual) == usual


@pytest.mark.parametrize("strategy", REVERSIBLE + ONE_WAY)
def test_a_masked_history_stays_and_a_value_beside_it_is_masked(strategy):
    detector = Listed(VALUES)
    conversation = introduced(strategy, detector)
    history, name = conversation.mask(INTRODUCTION), conversation.mask("Nora Vance")
    detector.values |= {name: "person", f"{name} Ines Ruiz": "person"}
    assert conversation.mask(history) == history
    assert conversation.mask(f"{history} Thanks.") == f"{history} Thanks."
    if strategy != "annotate":
        assert "Ines" not in conversation.mask(f"{name} Ines Ruiz")


def test_a_real_name_that_shares_a_word_with_a_surrogate_is_masked():
    detector = Listed(VALUES)
    conversation = introduced("substitute", detector)
    surname = conversation.mask("Nora Vance").split()[1]
    detector.values[f"Ines {surname}"] = "person"
    masked = conversation.mask(f"Ines {surname}")
    assert "Ines" not in masked
    assert surname not in masked
    assert conversation.restore(masked) == f"Ines {surname}"


@pytest.mark.parametrize(("value", "label"), [("Ohio", "state"), ("2021-03-04", "date"), ("王小明", "person")])
def test_a_real_value_that_equals_a_surrogate_is_masked_and_the_history_stays(value, label):
    detector = Listed({value: label})
    conversation = anonymizer_for("substitute", detector).conversation()
    surrogate, history = conversation.mask(value), conversation.mask(f"Look up {value} for me.")
    reply = f"I found {surrogate} twice."
    assert conversation.restore(reply) == f"I found {value} twice."
    detector.values[surrogate] = label
    masked = conversation.mask(f"Mine is {surrogate}.")
    assert surrogate not in masked
    assert conversation.restore(masked) == f"Mine is {surrogate}."
    loaded = anonymizer_for("substitute", detector).conversation(conversation.dump())
    assert loaded.mask(f"Hi. {history}\n{reply}\nMine is {surrogate}.") == f"Hi. {history}\n{reply}\n{masked}"


def test_a_value_that_equals_a_generalized_year_is_masked():
    detector = Listed({"1987-03-04": "date_of_birth"})
    conversation = anonymizer_for("generalize", detector).conversation()
    assert conversation.mask("Born on 1987-03-04.") == "Born on 1987."
    detector.values = {"1987": "password"}
    assert "1987" not in conversation.mask("My PIN is 1987.")


def test_no_real_name_is_left_in_a_long_conversation():
    faker, detector = Faker("en_US"), Listed({})
    faker.seed_instance(1)
    conversation = anonymizer_for("substitute", detector).conversation()
    for _ in range(80):
        names = [faker.first_name(), faker.last_name()]
        detector.values = dict.fromkeys(names, "person")
        masked = conversation.mask(text := "So {} met Mr {}.".format(*names))
        assert set(names).isdisjoint(re.findall(r"\w+", masked))
        assert conversation.restore(masked) == text


def test_a_name_made_of_two_surrogates_is_masked_and_so_is_its_word_in_that_turn():
    detector = Listed(VALUES)
    conversation = introduced("substitute", detector)
    first, last = conversation.mask("Nora Vance").split()[0], conversation.mask("Will Okafor").split()[1]
    detector.values[f"{first} {last}"] = "person"
    masked = conversation.mask(text := f"{first} {last} came. Greet {last}.")
    assert {first, last}.isdisjoint(re.findall(r"\w+", masked))
    assert conversation.restore(masked) == text


def test_dates_move_together_over_the_turns():
    days = ["2021-03-04", "2021-03-15"]
    conversation = anonymizer_for("substitute", Listed(dict.fromkeys(days, "date"))).conversation()
    first, second = (date.fromisoformat(conversation.mask(day)) for day in days)
    assert (second - first).days == 11


@pytest.mark.parametrize(
    "strategy",
    [
        "encrypt",
        {"kind": "hash", "length": 24},
        {"kind": "placeholder", "template": "{label}#{number}"},
        {"kind": "redact", "template": "Hidden {LABEL}"},
        {"kind": "mask", "keep_last": 4},
        "annotate",
    ],
)
def test_a_run_leaves_its_own_output_as_it_is(strategy):
    once = anonymizer_for(strategy).run(["Nora Vance"]).outcomes[0].anonymized.text
    again = anonymizer_for(strategy, Listed({once: "person"})).run([f"Ask {once}."])
    assert again.outcomes[0].anonymized.text == f"Ask {once}."
    if strategy == "encrypt":
        assert restore(once) == "Nora Vance"


@pytest.mark.parametrize("whole_record", [False, True])
def test_a_token_in_a_typed_cell_is_not_encrypted_again(whole_record):
    config = AnonymizerConfig(strategy="encrypt", columns={"name": "person"}, whole_record=whole_record)
    anonymizer = Anonymizer(config, detector=Listed({}))
    (once,) = anonymizer.run([{"name": "Nora Vance", "text": "Ask Nora Vance."}]).rows
    again, beside = anonymizer.run([once, {"name": f"{once['name']} Ruiz", "text": "Hi."}]).rows
    assert (restore(again["name"]), restore(again["text"])) == ("Nora Vance", "Ask Nora Vance.")
    assert "Ruiz" not in beside["name"]


@pytest.mark.parametrize(
    ("strategy", "text", "value"),
    [
        ("encrypt", "[PERSON:enc1:NORAVANCENORAVANCENORAVANCE]", "NORAVANCENORAVANCENORAVANCE"),
        ("placeholder", "[PHONE_NUMBER_2125550187]", "[PHONE_NUMBER_2125550187]"),
        ("generalize", "**NORA**", "NORA"),
        ({"kind": "mask", "keep_last": 4}, "***Nora***", "Nora"),
    ],
)
def test_a_value_in_what_only_looks_masked_is_masked(strategy, text, value):
    anonymizer = anonymizer_for(strategy, Listed({value: "person"}))
    assert value not in anonymizer.run([text]).outcomes[0].anonymized.text
    assert value not in anonymizer.conversation().mask(text)


@pytest.mark.parametrize(
    ("reply", "restored"),
    [
        ("[person_1]'s", "Nora Vance's"),
        ("**PERSON_1**, _PERSON_2_", "**Nora Vance**, _Will Okafor_"),
        (r"\[PERSON\_1\] [PERSON 1]", "Nora Vance Nora Vance"),
        ("PERSON_10 [PERSON_10] SALES_PERSON_1 person 1",) * 2,
        ('He said "[STREET_ADDRESS_1]".', f'He said "{ADDRESS}".'),
    ],
)
def test_placeholders_are_restored_as_models_write_them(reply, restored):
    assert introduced().restore(reply) == restored


def test_surrogates_are_restored_in_part_and_in_any_case():
    conversation = introduced("substitute")
    first, last = conversation.mask("Nora Vance").split()
    reply = f"{first}'s file: Ms {last.upper()}, {first.lower()} {last.lower()}, not {last}ish or a {last.lower()}."
    assert conversation.restore(reply) == f"Nora's file: Ms VANCE, nora vance, not {last}ish or a {last.lower()}."


@pytest.mark.parametrize("strategy", REVERSIBLE)
@pytest.mark.parametrize("fence", ["{}", 'A 5" list [sic]:\n```json\n{}\n```'])
def test_a_reply_in_json_stays_valid(strategy, fence):
    def reply(name, address):
        inner = json.dumps({"to": address})
        return fence.format(json.dumps({"at": [address], "note": f"Hi\n{name}", "arguments": inner}, indent=1))

    conversation = introduced(strategy)
    masked = reply(conversation.mask("Nora Vance"), conversation.mask(ADDRESS))
    assert conversation.restore(masked) == reply("Nora Vance", ADDRESS)


def test_a_value_that_is_no_json_number_gets_quotes():
    assert introduced().restore('{"zip": [POSTCODE_1]}') == '{"zip": "02134"}'


@pytest.fixture(scope="module", params=["placeholder", "substitute", "encrypt"])
def talk(request, _one_key):
    conversation = introduced(request.param)
    stand_ins = [conversation.mask(value) for value in VALUES]
    forms = [form for one in stand_ins for form in (one, one.upper(), one.strip("[]"), one[:4], *one.split())]
    return conversation, [*forms, *' \n"\\[]{}:,_0sΣ王', '{"a": "', "the ", "\\n", "\\u00a0"]


@given(data=st.data())
def test_a_stream_is_restored_alike_however_it_is_cut(talk, data):
    conversation, pieces = talk
    reply = "".join(data.draw(st.lists(st.sampled_from(pieces), min_size=3, max_size=25)))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(reply)))))
    chunks = [reply[start:end] for start, end in zip([0, *cuts], [*cuts, len(reply)], strict=True)]
    assert "".join(conversation.restore_stream(chunks)) == conversation.restore(reply)
    assert "".join(conversation.restore_stream(reply)) == conversation.restore(reply)


def released_after(conversation, chunks):
    released = []

    def source():
        yield from chunks
        raise ConnectionError

    with pytest.raises(ConnectionError):
        released.extend(conversation.restore_stream(source()))
    return "".join(released)


@given(data=st.data())
def test_a_stream_holds_back_nothing_once_no_stand_in_can_follow(talk, data):
    conversation, pieces = talk
    reply = "".join(data.draw(st.lists(st.sampled_from(pieces), max_size=12))) + "!"
    assert released_after(conversation, reply) == conversation.restore(reply)


@pytest.mark.parametrize(
    ("sent", "released"),
    [
        ("Hi [PER", "Hi "),
        ("Hi [PERSON_1]", "Hi Nora Vance"),
        ("PERSON_1", ""),
        ("[PERSON_3", "[PERSON_3"),
        ("up", "up"),
    ],
)
def test_a_stream_holds_back_only_what_may_become_a_stand_in(sent, released):
    assert released_after(introduced(), sent) == released


@pytest.mark.parametrize("strategy", REVERSIBLE)
def test_a_saved_conversation_goes_on(strategy, tmp_path):
    conversation, path = introduced(strategy), tmp_path / "talk.json"
    masked = conversation.mask("Nora Vance")
    conversation.save(path)
    loaded = anonymizer_for(strategy, Listed({})).load_conversation(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert loaded.mask("Ask Nora Vance") == f"Ask {masked}"
    assert loaded.restore(masked) == "Nora Vance"
    assert "Nora" not in repr(loaded) + repr(vars(loaded))


@pytest.mark.parametrize(
    ("state", "reason"), [(b'{"version": 2, "Nora": 1}', "newer"), (b'{"Nora', "damaged"), (b"", "damaged")]
)
def test_an_unreadable_state_is_refused_without_being_quoted(state, reason):
    with pytest.raises(InputError, match=reason) as raised:
        anonymizer_for().conversation(state)
    assert "Nora" not in str(raised.value)
    assert raised.value.__context__ is None


def test_a_failed_turn_raises_and_leaves_the_state():
    conversation = introduced()
    before = conversation.dump()
    with pytest.raises(LeakgaugeError) as raised:
        conversation.mask("BREAK Nora Vance [PERSON_7]")
    assert "Nora" not in str(raised.value)
    assert conversation.dump() == before
