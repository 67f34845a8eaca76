import http.client
import json
import threading

import pytest

from leakgauge.errors import InputError
from leakgauge.review.decisions import Decision, Draw
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.measurement import PLANNED
from leakgauge.review.server import ReviewServer
from leakgauge.review.session import Request, Session
from support.jobs import metrics_of
from support.reviews import FALSE_ALARM, FLAGGED, NAME, TEXTS, imported, publish


class Reader:
    def __init__(self, run, mode="measure", size=None):
        self.session, self.mode = Session(ReviewedRun(run), size=size), mode
        self.send("next")

    def send(self, action, **fields):
        self.state = self.session.answer(action, Request(mode=self.mode, **fields))
        return self.state

    @property
    def number(self):
        return self.state["passage"]["number"]

    def words(self, value):
        tokens = self.state["passage"]["tokens"]
        return [
            token | {"label": "person"} for token in tokens if token["piece"][0] == value and not token["isContext"]
        ]

    def decide(self):
        return self.send("decide", passage=self.number, leaks=self.words(NAME))


def test_flags_are_shown_only_after_the_decision_and_reading_all_is_exact(small):
    reader, missed = Reader(small), []
    while reader.state["passage"]:
        assert '"flag"' not in json.dumps(reader.state["passage"])
        assert reader.state["passage"]["flags"] == []
        missed += reader.decide()["missed"]
    assert (missed, metrics_of(small)["estimate"]["leaks_interval"]) == ([FLAGGED], [2, 2])


def test_a_restart_keeps_the_decisions_and_the_passage_even_after_a_torn_line(large):
    reader = Reader(large)
    state = [reader.decide() for _ in range(3)][-1]
    with (large / "private/review/decisions.jsonl").open("a") as log:
        log.write('{"event": "deci')
    again = Reader(large)
    assert again.state | {"missed": state["missed"]} == state
    again.decide()
    assert Reader(large).state["read"] == 4


def test_the_plan_is_told_first_and_no_figure_comes_before_its_size(large):
    reader = Reader(large, size=20)
    assert reader.state["plan"].startswith("The plan is to read 20 passages, about 4 minutes.")
    assert "the agreed floor of 60%" in reader.state["plan"]
    assert not ReviewedRun(large).log.planned_sizes
    for _ in range(19):
        assert reader.decide()["result"] is None
    assert "%" not in reader.send("finish")["message"]
    reader = Reader(large, size=70)
    assert "Measured on 20 of" in reader.decide()["result"]["details"][0]
    assert (reader.state["passage"], metrics_of(large)["estimate"]["method"]) == (None, PLANNED)
    assert Reader(large).state["passage"] is None
    for _ in range(2):
        assert reader.send("plan")["planned"] == 90
    assert ReviewedRun(large).log.planned_sizes == {20, 90}


@pytest.mark.parametrize(
    ("limit", "words", "line"),
    [
        (0.1, "meets the agreed floor of 10%", "meets the agreed floor"),
        (0.88, "Not enough is read yet", "The gate min_hidden is still open."),
        (0.999, "leaks too much", "The gate min_hidden fails."),
    ],
)
def test_the_page_and_the_terminal_tell_the_three_results_apart(command, large, limit, words, line):
    metrics = metrics_of(large)
    metrics["gates"]["verdicts"][0]["limit"] = limit
    (large / "metrics.json").write_text(json.dumps(metrics))
    reader = Reader(large, size=50)
    while reader.state["passage"]:
        first_word = next(token for token in reader.state["passage"]["tokens"] if token["isWord"])
        reader.send("decide", passage=reader.number, leaks=[first_word] * (reader.state["read"] % 3 == 0))
    assert words in reader.state["result"]["standing"]["sentence"]
    said = imported(command, large, []).stdout
    assert (line in said, "fails" in said) == (True, "fails" in line)


def test_an_export_says_what_the_gate_needs(command, large, tmp_path):
    assert "the agreed floor of 60%" in command("review", large, "--export", tmp_path / "sample.jsonl").stdout


def test_a_review_that_began_without_a_plan_goes_on(large):
    run = ReviewedRun(large)
    run.log.append(
        Draw(passages=(5, 9, 7)), *(Decision(mode="measure", passage=n, leaks=(), harmless=()) for n in (5, 9))
    )
    reader = Reader(large, size=10)
    assert (reader.number, reader.state["read"], reader.state["planned"]) == (7, 2, 12)
    assert reader.decide()["planned"] == 12


def test_the_sitting_measures_precision(small):
    reader = Reader(small)
    while reader.state["passage"]:
        reader.send("decide", passage=reader.number, harmless=reader.words(FALSE_ALARM))
    masking = metrics_of(small)["masking"]
    assert (masking["basis"], masking["precision"]) == ("review", pytest.approx(1 / 3))
    assert "33% to 34% of the masking was needed" in Reader(small).state["result"]["details"][1]


def test_skipped_passages_come_round_in_turn_within_the_plan(large):
    reader = Reader(large, size=3)
    shown = [reader.send("skip", passage=reader.number)["passage"]["number"] for _ in range(6)]
    assert (len(set(shown)), shown[:3]) == (3, shown[3:])
    assert "Only skipped" in reader.state["message"]


def test_skipping_the_last_passage_reaches_the_plan_as_any_other_skip_does(large):
    reader = Reader(large, size=25)
    for _ in range(24):
        reader.decide()
    reader.send("skip", passage=reader.number)
    assert "Measured on 24 of" in reader.send("finish")["result"]["details"][0]
    metrics = metrics_of(large)
    assert (metrics["estimate"]["method"], metrics["review"]["sample"]["skipped"]) == (PLANNED, 1)
    assert reader.send("plan")["planned"] == 50


def test_undoing_everything_brings_back_the_passage_and_the_runs_own_estimate(large):
    reader, before = Reader(large), metrics_of(large)
    first = reader.number
    reader.decide()
    reader.send("finish")
    assert metrics_of(large)["review"]["sample"]["read"] == 1
    reader.send("undo")
    reader.send("finish")
    assert (reader.number, metrics_of(large)) == (first, before)


def test_a_skipped_passage_stays_in_the_sample_and_comes_up_again(large):
    reader = Reader(large)
    skipped = reader.number
    reader.send("skip", passage=skipped)
    assert (reader.decide()["read"], reader.state["skipped"]) == (1, 1)
    assert Reader(large).number == skipped


def test_fixing_starts_at_the_flag_offers_other_places_and_measures_nothing(small):
    reader, before = Reader(small, "fix"), metrics_of(small)
    assert any(token["piece"][1:2] == ["flag"] for token in reader.state["passage"]["tokens"])
    while not reader.words(NAME):
        reader.decide()
    offer = Request(mode="fix", passage=reader.number, leaks=reader.words(NAME))
    assert reader.session.answer("occurrences", offer)["count"] == 1
    reader.decide()
    assert (reader.send("apply")["read"], metrics_of(small)["estimate"]["basis"]) == (0, before["estimate"]["basis"])
    assert NAME not in (small / "anonymized.jsonl").read_text()


def test_a_chosen_passage_or_one_of_a_replaced_run_is_refused(small):
    reader = Reader(small)
    with pytest.raises(InputError, match="not offered"):
        reader.send("decide", passage=(reader.number + 1) % 4)
    publish(TEXTS, small)
    with pytest.raises(InputError, match="replaced"):
        reader.decide()


def test_only_the_pages_own_requests_get_anything(small):
    with ReviewServer(Session(ReviewedRun(small))) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def fetch(method, path, **headers):
            connection = http.client.HTTPConnection(*server.server_address)
            headers = {"Content-Type": "application/json"} | {
                key.replace("_", "-"): one for key, one in headers.items()
            }
            connection.request(method, path, b'{"mode": "fix"}' if method == "POST" else None, headers)
            return connection.getresponse().read()

        assert server.server_address[0] == "127.0.0.1"
        for method, action in (("GET", ""), ("GET", "records"), ("POST", "next")):
            path = f"/{server.secret}/{action}"
            assert fetch(method, path)
            assert fetch(method, f"/{action}") == fetch(method, f"/{server.secret[:-1]}/{action}") == b""
            assert fetch(method, path, Origin="http://other.example") == fetch(method, path, Origin="null") == b""
            assert fetch(method, path, Host="other.example") == fetch(method, path, Sec_Fetch_Site="same-site") == b""
        assert fetch("POST", f"/{server.secret}/next", Content_Type="text/plain") == b""
        server.shutdown()
