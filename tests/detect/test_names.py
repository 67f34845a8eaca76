import pytest

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from leakgauge.model.body import Body
from leakgauge.model.spans import Span
from support.detection import mark, unmarked


def with_proposals(marked, proposals, **settings):
    """Another detector has found the first mention of each value."""
    text = unmarked(marked)
    extra = [Span(text.index(value), text.index(value) + len(value), label) for value, label in proposals.items()]
    [(spans, _)] = DetectionPipeline(DetectorSettings(detector="rules", **settings)).examine_bodies(
        [Body(text)], [extra]
    )
    return mark(text, spans)


@pytest.mark.parametrize(
    ("marked", "proposals"),
    [
        ("«person:Nora Vance» left. «person:VANCE» and «person:nora»_cv.pdf; advance", {"Nora Vance": "PER"}),
        ("«person:Will Roe» will ask. Ask «person:Will».", {"Will Roe": "person"}),
        ("«person:Mark Roe» likes Markdown", {"Mark Roe": "person"}),
        ("«organization:SAP» sells no sap", {"SAP": "organization"}),
        ("«pin:4821», again «pin:4821», not 48210 or 1.4821", {"4821": "pin"}),
        ("«age:45» years, 45 boxes", {"45": "age"}),
        ("«person:王伟»来了，请问«person:王伟»在吗", {"王伟": "person"}),
        ("a%20b «city:Leeds» and «city:leeds»", {"Leeds": "city"}),
    ],
)
def test_a_value_found_once_is_masked_at_each_mention(marked, proposals):
    assert with_proposals(marked, proposals) == marked


def test_an_allowed_value_is_neither_masked_nor_spread():
    marked = "«person:Paris Roe» flew to Paris with Acme; Acme paid."
    assert with_proposals(marked, {"Paris Roe": "person", "Acme": "ORG"}, allow=["paris", "acme"]) == marked


def test_allowing_is_decided_on_the_whole_name_less_its_title():
    marked = "«person:Paris Roe» met Dr. Nora Vance."
    assert with_proposals(marked, {"Paris": "first_name", "Roe": "last_name"}, allow=["Paris", "Nora Vance"]) == marked


def test_parts_join_into_whole_names_but_not_across_a_sentence():
    marked = "«person:dr. nora T. vance» met «person:Ilse». «person:Roe», «person:Kim» left."
    parts = {"nora": "first_name", "vance": "last_name", "Ilse": "first_name", "Roe": "last_name", "Kim": "first_name"}
    assert with_proposals(marked, parts) == marked


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("Dr. «first_name:Nora T.» «last_name:Vance» Jr.", "Dr. Nora T. Vance Jr."),
        ("«last_name:Vance», «first_name:Nora»", "Vance, Nora"),
        ("«first_name:Ilse» «last_name:van der Berg»", "Ilse van der Berg"),
        ("«last_name:ZHANG» «first_name:Wei»", "ZHANG Wei"),
        ("mr «last_name:vance»", "vance"),
    ],
)
def test_names_are_split_when_their_parts_are_asked_for(marked, name):
    assert with_proposals(marked, {name: "person"}, labels="first_name,last_name") == marked


def test_a_name_of_unknown_role_is_masked_and_a_known_surname_is_not():
    marked = "Vance and «person:Ashley» met «first_name:Nora» Vance."
    proposals = {"Vance": "person", "Ashley": "person", "Nora Vance": "person"}
    assert with_proposals(marked, proposals, labels="first_name") == marked
