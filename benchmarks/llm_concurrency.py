"""The share of the allowed concurrency that a run keeps busy, against a loopback server with fixed latency."""

import argparse
import sys
from pathlib import Path

from harness import LEAKGAUGE, measure, workplace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.jobs import write_records, write_settings
from support.llm_server import llm_server

LATENCY, BATCH_SIZE = 0.5, 40

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help="records for each allowed request")
    rounds = parser.parse_args().rounds
    with workplace() as folder:
        for concurrency in (8, 32):
            with llm_server() as server:
                server.latency = LATENCY
                texts = [f"Mail user{number}@example.org" for number in range(rounds * concurrency)]
                data = write_records(folder / "data.jsonl", texts)
                settings = server.settings(concurrency=concurrency) | {"batch_size": BATCH_SIZE}
                config = write_settings(folder / "settings.yaml", **settings)
                measure(*LEAKGAUGE, "run", data, "--out", folder / "out", "--config", config)
            span = server.requests[-1].at + LATENCY - server.requests[0].at
            busy = len(server.requests) * LATENCY / (span * concurrency)
            print(f"limit {concurrency}: {busy:.1%} busy, at most {server.most_in_flight} in flight")
