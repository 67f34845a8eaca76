from concurrent.futures import ThreadPoolExecutor
from threading import Event

from leakgauge.pipeline.live import LivePipeline
from leakgauge.service.batching import Batcher
from leakgauge.settings import AnonymizerConfig
from support.presidio import BREAKS, PLUGINS


def test_waiting_requests_share_a_batch_and_each_gets_its_own_outcomes():
    requests = [["a@example.org", "plain"], [], ["to b@example.org"], ["long " * 1000], ["c@example.org"]]
    busy = Event()
    with ThreadPoolExecutor(1) as threads:
        threads.submit(busy.wait)
        batcher = Batcher(LivePipeline(AnonymizerConfig(detector="rules")), threads)
        futures = list(map(batcher.submit, requests))
        batcher.submit(["given up"]).cancel()
        busy.set()
    outcomes = [future.result() for future in futures]
    assert [[one.document.text for one in own] for own in outcomes] == requests
    assert [[len(one.entities) for one in own] for own in outcomes] == [[1, 0], [], [1], [0], [1]]
    assert [[one.document.key for one in own] for own in outcomes] == [[0, 1], [], [2], [0], [0]]


def test_a_text_that_fails_costs_no_other_request_of_its_batch():
    busy = Event()
    with ThreadPoolExecutor(1) as threads:
        threads.submit(busy.wait)
        batcher = Batcher(LivePipeline(AnonymizerConfig(), PLUGINS), threads)
        futures = [batcher.submit([text]) for text in ("Tromsø", BREAKS, "Quarrytown")]
        busy.set()
    outcomes = [future.result()[0] for future in futures]
    assert [(len(one.entities), bool(one.failures)) for one in outcomes] == [(1, False), (0, True), (1, False)]
