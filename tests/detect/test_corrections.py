from leakgauge.detect.corrections import CORRECTIONS, OfModel, OfUncertain
from support.detection import remarked


def test_one_entry_corrects_the_models_spans(monkeypatch):
    assert remarked("Please ask «Nora Vance» today", labelled=False, detector="default").count("«") == 1
    monkeypatch.setitem(CORRECTIONS, "drop_all", OfModel(lambda view, spans: ()))
    assert "«" not in remarked("Please ask Nora Vance today", detector="default")


def test_one_entry_corrects_weak_matches_and_cannot_drop_a_certain_one(monkeypatch):
    monkeypatch.setitem(CORRECTIONS, "drop_all", OfUncertain(lambda view, spans, matches: ()))
    marked = "Pay $1,200 to «email:nora@example.org»"
    assert remarked(marked) == marked
