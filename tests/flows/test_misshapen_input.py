"""Mis-shaped files go through the flows as a run from the UI does, with no check by the command before them."""

import json
import os
from collections import Counter
from itertools import count

import hypothesis
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.errors import LeakgaugeError
from leakgauge.flows.audit import audit
from leakgauge.flows.evaluate import evaluate
from leakgauge.flows.score import score
from support.jobs import write_records
from support.llm_server import knowing
from support.misshapen import PLANTED, POSITIONS, misshapen, misshapen_inputs, planted_in
from support.stored import shared_contents, wait_until_prefect_has_stored, with_decoded

EXAMPLES = int(os.environ.get("LEAKGAUGE_MISSHAPEN_EXAMPLES", 24))


def test_no_planted_value_reaches_a_message_prefect_or_a_shareable_file(
    prefect_server, llm, own_home, tmp_path, caplog
):
    llm.respond = knowing(dict.fromkeys(PLANTED, "person"))
    settings = {"detector": "rules", "max_unjudged": 0, **llm.settings()}
    texts = write_records(tmp_path / "texts.jsonl", [{"id": n, "text": f"Call {PLANTED[0]} now"} for n in (1, 2, 3)])
    uses = {
        "data": lambda path, out, given: evaluate(path, out, more_settings=settings | given),
        "spans": lambda path, out, given: audit(str(texts), out, spans=[path], more_settings=settings),
        "gold": lambda path, out, given: score(path, path, out, input_settings=given or None),
    }
    numbers, endings = count(), Counter()

    @hypothesis.settings(max_examples=EXAMPLES, phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate])
    @given(misshapen_inputs(), st.sampled_from(list(uses)))
    def check(case, use):
        number = next(numbers)
        (folder := tmp_path / f"input-{number}").mkdir()
        try:
            shown = json.dumps(uses[use](str(case.write(folder)), str(tmp_path / "out" / str(number)), case.settings))
            endings["published"] += 1
        except LeakgaugeError as error:
            shown = str(error)
            endings["stopped"] += 1
        assert not planted_in(shown)

    for position in POSITIONS:
        check = hypothesis.example(misshapen("xlsx" if position == "sheet" else "jsonl", {position}), "data")(check)
    check()
    evaluate(str(texts), str(tmp_path / "out/last"), more_settings=settings)
    wait_until_prefect_has_stored("publish")

    assert endings["published"] >= 4 <= endings["stopped"]
    assert not planted_in(caplog.text)
    contents = shared_contents(tmp_path / "out", own_home)
    assert [name for name, content in contents.items() if any(map(planted_in, with_decoded(content)))] == []
