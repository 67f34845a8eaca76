import json

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.detect import custom
from leakgauge.detect.allow import AllowList, Matches
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.reviewed import Corrections
from leakgauge.detect.settings import DetectorSettings
from leakgauge.errors import SettingsError
from leakgauge.measure.filter.step import LeakFilter
from leakgauge.model.body import Body
from leakgauge.model.document import Anonymized, Cell, Document, KnownMention
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Detection, Judgement, Outcome, Suspicion
from leakgauge.model.spans import Span
from leakgauge.settings import load_settings
from support.detection import mark, remarked

SUM = r"<<[^>]*>>"


def allowing(*patterns):
    return [{"pattern": one} for one in patterns]


def span(text, value, label="amount"):
    return Span(text.index(value), text.index(value) + len(value), label, 0.9)


def filtered(text, values, pattern, masked=(), known=()):
    """The judge has listed the values, and scored the first place of each."""
    suspicions = tuple(Suspicion(span(text, value), "judge") for value in values)
    outcome = Outcome(
        Document(0, 1, "a", text, known=known),
        Detection(tuple(masked)),
        Anonymized(text),
        Judgement(tuple(Candidate(value, "amount") for value in values), suspicions),
    )
    allow = AllowList(DetectorSettings(allow=allowing(pattern)).allow)
    return LeakFilter(Scope(), allow, "position", Corrections(), False, False, True).filter(outcome)


@pytest.mark.parametrize(
    ("settings", "marked"),
    [
        ({"allow": ["Acme", *allowing(r"\S+@help\.example")]}, "a@help.example, «email:b@help.example.org»"),
        ({"allow": [r"\S+@help\.example"]}, "«email:a@help.example»"),
        ({"allow": {"pattern": r"desk (?P<value>\S+) \S+"}}, "desk 617-555-0126 «email:nv@example.org»"),
        ({"allow": allowing(r"\d{3}", r"\d{4}", "-")}, "Call «phone_number:617-555-0126»"),
        ({"allow": allowing("617-555", "555-0126")}, "Call «phone_number:617-555-0126»"),
        ({"allow": allowing(r"\d{4}"), "patterns": {"pin": r"\d{4}"}}, "4821 but AB«pin:4822»"),
        ({"allow": allowing(SUM), "deny": ["Heron"]}, "<<«other:Heron»=617-555-0126>>"),
        ({"allow": allowing(r"desk \S+")}, '{"note": "desk\\u0020617-555-0126", "x": "«email:nv@example.org»"}'),
    ],
)
def test_only_what_lies_wholly_inside_a_match_stays(settings, marked):
    assert remarked(marked, **settings) == marked


def test_a_value_that_was_found_in_pieces_stays_masked_unless_one_match_holds_them_all():
    text = "Paris Roe, born 3 May 2019, left in 2020."
    found = {"Paris": "first_name", "Roe": "last_name", "3 May": "date", "2019": "date", "2020": "date"}
    settings = DetectorSettings(detector="rules", labels="first_name,last_name,date", allow=allowing(r"Paris|\d{4}"))
    proposed = [span(text, *pair) for pair in found.items()]
    [(spans, _)] = DetectionPipeline(settings).examine_bodies([Body(text)], [proposed])
    assert mark(text, spans, labelled=False) == "«Paris» «Roe», born «3 May 2019», left in 2020."


def test_a_typed_cell_is_masked_in_its_column_and_inside_a_longer_match():
    config = AnonymizerConfig(detector="rules", columns={"who": "person"}, allow=allowing(SUM, "Nora Vance"))
    (row,) = Anonymizer(config).run([{"who": "Nora Vance", "text": "<<ask Vance>>"}]).dataframe.to_dict("records")
    assert "Vance" not in row["who"] + row["anonymized_text"]


@pytest.mark.parametrize("wrap", [str, lambda text: json.dumps({"é": text})], ids=["text", "json"])
def test_a_match_is_no_leak_and_no_doubt_but_the_same_value_elsewhere_is(wrap):
    text = wrap("So <<30*4=120>> and <<45>>, and then 45 more.")
    coverage = filtered(text, ["120", "45"], SUM)
    assert [(one.value, one.occurrences) for one in coverage.findings] == [
        ("45", ((text.rindex("45"), text.rindex(" more")),))
    ]
    assert [one.start for one in coverage.evidence.doubts] == [text.rindex("45")]


def test_a_value_that_is_masked_outside_the_matches_is_covered():
    coverage = filtered("45 is <<45>>", ["45"], SUM, masked=[Span(0, 2, "amount")])
    assert (coverage.leaks, coverage.n_covered) == ([], 1)


def test_a_known_value_that_a_tool_left_inside_a_longer_match_is_a_leak():
    known = (KnownMention(6, 10, Cell("pin", "pin", "4821")),)
    assert [one.value for one in filtered("<<pin 4821>>", ["4821"], SUM, known=known).leaks] == ["4821"]
    assert filtered("<<pin 4821>>", ["4821"], "4821", known=known).leaks == []


PLACES = st.builds(lambda start, size: Span(start, start + size, "x"), st.integers(0, 20), st.integers(1, 8))


@seed(23)
@given(st.lists(PLACES), PLACES)
def test_a_span_is_held_only_by_a_single_match(matches, one):
    assert Matches(matches).holds(one) == any(it.start <= one.start and one.end <= it.end for it in matches)


@pytest.mark.parametrize(
    ("item", "fault"),
    [
        *((one, "would allow everything") for one in (".*", r"\S+", r"planted|\w+", r"^.{0,80}$", r"(?s).{300,}")),
        ("planted(", "item 2 of allow is not a regular expression"),
        ("", "allow .item 2..pattern must have at least 1"),
    ],
)
def test_a_faulty_pattern_is_refused_without_being_quoted(item, fault):
    with pytest.raises(SettingsError, match=fault) as raised:
        load_settings(None, {"allow": ["Acme", {"pattern": item}]})
    assert "planted" not in str(raised.value)


def test_a_runaway_pattern_fails_its_record_alone(monkeypatch):
    monkeypatch.setattr(custom, "_SECONDS", 0.2)
    result = Anonymizer(AnonymizerConfig(detector="rules", allow=allowing("^(a|aa)+$"))).run(["a" * 60 + "!", "aa"])
    assert result.dataframe["anonymized_text"].tolist() == [None, "aa"]
    assert "'allow' takes too long" in result.failed_records[0].reason
