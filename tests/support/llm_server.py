"""An OpenAI-compatible server on loopback, which a test scripts."""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from leakgauge import Anonymizer, AnonymizerConfig

DROP = object()
"""Close the connection without a reply."""


@dataclass
class Http:
    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0


def completion(content, finish_reason="stop", prompt_tokens=100, **message):
    content = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **message}}
    return Http(body={"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 20}})


def openai_error(message, param=None, code=None):
    return Http(400, {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}})


def entities(**labels_by_value):
    return entities_of(labels_by_value)


def entities_of(labels_by_value):
    listed = [{"value": value, "label": label, "reasoning": "private"} for value, label in labels_by_value.items()]
    return {"entities": listed}


@dataclass
class Request:
    body: dict
    headers: object
    at: float

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def message(self):
        return self.body["messages"][-1]["content"]

    @property
    def data(self):
        found = re.search(r"<(data-[\w-]+)>\n(.*?)\n</\1>", self.message, re.DOTALL)
        return found[2] if found else ""

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type")

    def asks_for(self, key):
        return f'"{key}"' in self.instructions


def knowing(labels_by_value):
    """A judge that lists those of these values that stand in the record."""
    return lambda request: completion(
        entities_of({value: label for value, label in labels_by_value.items() if value in request.data})
    )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, self.headers, time.monotonic())
        with server.lock:
            server.requests.append(request)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        reply = server.respond(request)
        time.sleep(server.latency + getattr(reply, "delay", 0))
        with server.lock:
            server.in_flight -= 1
        if reply is DROP:
            self.close_connection = True
            return
        with suppress(OSError):  # the client has given up
            self._send(reply)

    def _send(self, reply):
        content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in [content[at : at + 1] for at in range(len(content))] if reply.drip else [content]:
            self.wfile.write(chunk)
            time.sleep(reply.drip)

    def log_message(self, *args):
        pass


class LlmServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond = knowing({})
        self.latency = 0
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def handle_error(self, request, client_address):
        pass

    def settings(self, *roles, **model):
        """Settings that give this server the judge's role, and any others."""
        return {
            "models": {"local": {"endpoint": self.url, "model": "scripted", **model}},
            "roles": dict.fromkeys(("entity_coverage_judge", *roles), "local"),
            "retry_delay": 0,
        }


def judge(llm, texts, model=None, **settings):
    """Anonymize by the rules, and evaluate with this server as the judge."""
    anonymizer = Anonymizer(AnonymizerConfig(detector="rules", **llm.settings(**model or {}) | settings))
    return anonymizer.evaluate(anonymizer.run(texts))


@contextmanager
def llm_server():
    with LlmServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
