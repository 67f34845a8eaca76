import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.model.labels import LABELS, canonical, root
from leakgauge.service.presidio.entities import entity_type
from support.presidio import BREAKS, PLANTED, post
from support.service import running_service

NAME, EMAIL, CARD = "Ottilie Brandvold", "o.brandvold@fjordpost.no", "4111 1111 1111 1112"
NO_RECOGNIZERS = "No matching recognizers were found to serve the request."


def analyze(client, text, **fields):
    return post(client, "/analyze", **{"text": text, "language": "en"} | fields)


def found(client, text, **fields):
    reply = analyze(client, text, **fields)
    assert reply.status_code == 200, reply.text
    return {text[one["start"] : one["end"]]: one["entity_type"] for one in reply.json()}


def recognizer(regex, score=0.5, **fields):
    return [{"name": "own", "supported_entity": "OWN", "patterns": [{"regex": regex, "score": score}], **fields}]


def test_a_reply_has_presidios_keys_and_type_names(client):
    reply = analyze(client, f"Write to {EMAIL}", correlation_id="7", unknown=1)
    assert reply.headers["content-type"] == "application/json"
    (one,) = reply.json()
    assert one.pop("score") > 0.9
    assert one == {"start": 9, "end": 33, "entity_type": "EMAIL_ADDRESS", "analysis_explanation": None}


def test_the_decision_process_names_the_recognizer(client):
    (one,) = analyze(client, NAME, return_decision_process=True).json()
    assert [one["analysis_explanation"]["recognizer"]] == client.get("/recognizers").json()


@pytest.mark.parametrize("label", LABELS)
def test_a_type_name_leads_back_to_its_labels_family(label):
    assert root(canonical(entity_type(label))) == root(label)


def test_usual_thresholds_discard_nothing_and_scores_keep_their_order(client):
    results = analyze(client, f"{NAME} left Tromsø, and so did Zoë Marchetti.", score_threshold=0.9).json()
    faint, middling, sure = (one["score"] for one in results)
    assert 0.9 < faint < middling < sure <= 1


@pytest.mark.parametrize(
    ("entities", "expected"),
    [
        (["PERSON", "NO_SUCH_TYPE"], {NAME: "PERSON"}),
        (["LOCATION"], {"Tromsø": "LOCATION", "Quarrytown": "LOCATION"}),
        (["CITY"], {"Tromsø": "CITY", "Quarrytown": "CITY"}),
        (["CREDIT_CARD"], {CARD: "CREDIT_CARD"}),
        (["US_PASSPORT", "CREDIT_CARD"], {"QX-77120": "US_PASSPORT", CARD: "CREDIT_CARD"}),
        (["IP_ADDRESS"], {"http://81.2.69.142/home": "IP_ADDRESS"}),
        (["NRP"], {}),
        (["TICKET"], {"TCK#12": "TICKET"}),
    ],
)
def test_entities_keep_finer_and_coarser_labels(client, entities, expected):
    text = f"{NAME}, a welder in Tromsø near Quarrytown, sent QX-77120 and {CARD} to http://81.2.69.142/home for TCK#12"
    assert found(client, text, entities=entities) == expected


def test_a_number_of_a_known_kind_is_not_reported_as_a_phone_number(client):
    assert found(client, "536-22-8726", entities=["PHONE_NUMBER"]) == {}
    assert found(client, "536-22-8726", entities=["PHONE_NUMBER", "ID"]) == {"536-22-8726": "ID"}


@given(st.lists(st.sampled_from(["😀", "\ud83d", "e\u0301", "\r\n", "\u200b", "ﬁ", "\0", "and"]), max_size=6))
def test_offsets_count_code_points(client, before):
    assert found(client, " ".join([*before, EMAIL, *before])) == {EMAIL: "EMAIL_ADDRESS"}


def test_json_stays_valid_when_a_client_splices():
    def call(address):
        return json.dumps({"to": f"😀 {address}", "arguments": json.dumps({"note": f"see\n{address}"})})

    text = call("zoë@fjordpost.no")
    with running_service() as client:
        reply = post(client, "/anonymize", text=text, analyzer_results=analyze(client, text).json())
    assert reply.json()["text"] == call("<EMAIL_ADDRESS>")


def test_a_failed_text_of_a_list_is_covered_whole_and_costs_no_other(client):
    first, empty, failed = analyze(client, [NAME, "", f"{BREAKS} {NAME}"]).json()
    assert ([one["entity_type"] for one in first], empty) == (["PERSON"], [])
    assert [(one["start"], one["end"], one["entity_type"]) for one in failed] == [(0, 28, "WITHHELD")]


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ({"allow_list": [NAME, "fjordpost"]}, [EMAIL]),
        ({"allow_list": ["FJORDPOST", ""], "allow_list_match": "regex"}, [NAME]),
        ({"allow_list": ["FJORDPOST"], "allow_list_match": "regex", "regex_flags": 0}, [NAME, EMAIL]),
    ],
)
def test_an_allow_list_spares_values(client, fields, left):
    assert list(found(client, f"{NAME} has {EMAIL}", **fields)) == left


def test_ad_hoc_recognizers_add_their_own_type(client):
    own = recognizer(r"z\d\d", deny_list=["Blue Heron"])
    assert found(client, f"{NAME}: Z12, blue heron", ad_hoc_recognizers=own, entities=["OWN"]) == {
        "Z12": "OWN",
        "blue heron": "OWN",
    }
    assert found(client, "Z12", ad_hoc_recognizers=recognizer(r"z\d\d", supported_language="de")) == {}


def test_context_lifts_a_weak_pattern_over_the_threshold(client):
    fields = {"ad_hoc_recognizers": recognizer(r"z\d\d", 0.01, context=["locker"]), "score_threshold": 0.4}
    assert found(client, "It is Z12", **fields) == {}
    assert found(client, "My locker is Z12", **fields) == found(client, "Z12", context=["locker"], **fields) != {}


@given(st.lists(st.sampled_from([*PLANTED, "and", "with"]), min_size=1, max_size=8), st.integers(1, 30))
def test_a_weak_pattern_over_a_find_leaves_it_covered_and_the_spans_disjoint(client, words, width):
    text = ", ".join(words)
    results = analyze(client, text, ad_hoc_recognizers=recognizer(f",.{{{width}}}", 0.01)).json()
    assert all(one["end"] <= following["start"] for one, following in pairwise(results))
    sure = [one for one in results if one["score"] >= 0.9]
    for plain in analyze(client, text).json():
        assert any(one["start"] <= plain["start"] and plain["end"] <= one["end"] for one in sure)


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "it", "nl", "pt", "pt-BR"])
def test_a_probe_for_a_supported_language_succeeds(client, language):
    assert found(client, "test", language=language, entities=["PERSON"]) == {}


@pytest.mark.parametrize(
    ("settings", "sought", "left"),
    [({"policy": "direct"}, "LOCATION", "NRP"), ({"entity_labels": ["email"]}, "EMAIL_ADDRESS", "PERSON")],
)
def test_asking_only_for_what_the_settings_leave_is_no_clean_result(settings, sought, left):
    with running_service(settings) as client:
        assert analyze(client, "test", entities=[left]).json()["error"] == NO_RECOGNIZERS
        assert found(client, "test", entities=[left, sought]) == {}


def test_the_supported_entities_include_the_users_own(client):
    assert {"PERSON", "IBAN_CODE", "TICKET"} <= set(client.get("/supportedentities").json())
    assert client.get("/supportedentities?language=xx").json() == {"error": NO_RECOGNIZERS}


@pytest.mark.parametrize(
    ("fields", "status", "reason"),
    [
        ({"text": ""}, 500, "No text provided"),
        ({"language": None}, 500, "No language provided"),
        ({"language": "ja"}, 500, NO_RECOGNIZERS),
        ({"entities": ["NO_SUCH_TYPE"]}, 500, NO_RECOGNIZERS),
        ({"text": f"{BREAKS} {NAME}"}, 500, "could not be analyzed"),
        ({"text": {NAME: NAME}}, 400, "text"),
        ({"text": ["a"] * 10_001}, 413, "10,000 texts"),
        ({"ad_hoc_recognizers": recognizer(f"({NAME}")}, 422, "not a valid"),
        ({"ad_hoc_recognizers": recognizer("(?L)a(?u)")}, 422, "not a valid"),
        ({"entities": ["PERSON"] * 501}, 400, "at most 500"),
        ({"ad_hoc_recognizers": recognizer("((a{99}){99}){99}")}, 422, "repeats"),
        ({"text": "a" * 60 + "!", "ad_hoc_recognizers": recognizer("(a|aa)+$")}, 422, "too long"),
    ],
)
def test_a_refusal_gives_its_reason_but_cannot_be_decoded_by_its_charset(client, fields, status, reason):
    reply = analyze(client, **{"text": NAME} | fields)
    assert (reply.status_code, reason in reply.json()["error"], NAME in reply.text) == (status, True, False)
    with pytest.raises(UnicodeDecodeError):
        reply.content.decode(reply.charset_encoding)
