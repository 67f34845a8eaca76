"""`leakgauge api` beside Presidio's analyzer behind the same FastAPI and uvicorn, then overloaded. Needs Linux."""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from gold_sets import GOLD_HELP, GoldSet, print_head, print_row
from harness import LEAKGAUGE
from prompts import prompts_of

PRESIDIO = """
import socket, uvicorn
from fastapi import FastAPI
from presidio_analyzer import AnalyzerEngine

engine, app = AnalyzerEngine(), FastAPI()

@app.post("/analyze")
{kind} analyze(body: dict):
    return [one.to_dict() for one in engine.analyze(body["text"], body["language"])]

listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"Listening on http://127.0.0.1:{{listener.getsockname()[1]}}. ", flush=True)
uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_keep_alive=130)).run([listener])
"""


class Server:
    def __init__(self, process):
        self._proc = Path("/proc", str(process.pid))
        line = next(line for line in process.stdout if line.startswith("Listening"))
        self.port = int(line.partition("127.0.0.1:")[2].partition(".")[0])

    def megabytes(self):
        return int((self._proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cpu_seconds(self):
        return sum(map(int, (self._proc / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def started(*command):
    with tempfile.TemporaryDirectory() as home:
        environment = {name: value for name, value in os.environ.items() if name != "LEAKGAUGE_API_SECRET"}
        environment |= {"LEAKGAUGE_HOME": home, "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}  # or Presidio goes online
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield Server(process)
            finally:
                process.terminate()


async def ask(port, path, prompts, answers):
    """One client on one connection. A client library would take more of the cores than a server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for prompt in prompts:
        body = json.dumps({"text": prompt} | ({"language": "en"} if path == "/analyze" else {})).encode()
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        began = time.perf_counter()
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        reply = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(reply.lower().partition(b"content-length:")[2].split()[0]))
        answers[status := int(reply.split()[1])].append(1000 * (time.perf_counter() - began))
        if status == 503:
            await asyncio.sleep(1)  # as Retry-After asks
    writer.close()


async def load(server, path, prompts, clients):
    """The milliseconds of each answer, by status."""
    answers, shared = defaultdict(list), iter(prompts)
    await asyncio.gather(*(ask(server.port, path, shared, answers) for _ in range(clients)))
    return answers


def percentile_95(values):
    return quantiles(values, n=20)[-1]


def measure(server, prompts, clients):
    began, cpu = time.perf_counter(), server.cpu_seconds()
    answers = asyncio.run(load(server, "/analyze", prompts, clients))
    if set(answers) != {200}:
        sys.exit(f"The statuses were {sorted(answers)}.")
    rate, cost = len(prompts) / (time.perf_counter() - began), 1000 * (server.cpu_seconds() - cpu) / len(prompts)
    return rate, median(answers[200]), percentile_95(answers[200]), cost, server.megabytes()


def compare(servers, prompts, rounds, clients):
    """Each round has prompts of its own, so that no server answers from a cache."""
    for server in servers.values():
        measure(server, GoldSet("sample").texts, clients)
    results = [
        {name: measure(server, prompts[number::rounds], clients) for name, server in servers.items()}
        for number in range(rounds)
    ]
    rows = {name: list(map(median, zip(*(one[name] for one in results), strict=True))) for name in servers}
    best = max(row for name, row in rows.items() if name != "leakgauge")
    print_head(f"{clients} clients", "Requests a second", "Median ms", "95th percentile ms", "CPU ms a request", "MB")
    for name, row in rows.items():
        print_row(name, *(f"{one:.1f} (x{one / base:.2f})" for one, base in zip(row, best, strict=True)))


def overload(server, prompts, rounds, clients):
    print_head(f"{clients} clients on /mask", "Served", "Median ms", "Refused", "Median ms", "MB")
    for number in range(1, rounds + 1):
        answers = asyncio.run(load(server, "/mask", islice(cycle(prompts), 3 * clients), clients))
        if set(answers) != {200, 503}:
            sys.exit(f"The statuses were {sorted(answers)}.")
        cells = [cell for status in (200, 503) for cell in (len(answers[status]), median(answers[status]))]
        print_row(f"Wave {number}", *(f"{cell:.0f}" for cell in (*cells, server.megabytes())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has presidio-analyzer, en_core_web_lg, FastAPI and uvicorn")
    parser.add_argument("gold", nargs="+", help=GOLD_HELP)
    parser.add_argument("--prompts", type=int, default=1500, help="of each set, cut from its texts")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many, taken in turns")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--overload", type=int, default=320, help="clients; more than the queue holds")
    args = parser.parse_args()
    prompts = [prompt for gold in map(GoldSet, args.gold) for prompt in prompts_of(gold.texts, args.prompts)]
    with started(*LEAKGAUGE, "api", "--port", "0") as ours:
        with (
            started(args.python, "-c", PRESIDIO.format(kind="def")) as threaded,
            started(args.python, "-c", PRESIDIO.format(kind="async def")) as serial,
        ):
            servers = {"Presidio, in threads": threaded, "Presidio, one at a time": serial, "leakgauge": ours}
            compare(servers, prompts, args.rounds, args.clients)
        overload(ours, prompts, args.rounds, args.overload)


if __name__ == "__main__":
    main()
