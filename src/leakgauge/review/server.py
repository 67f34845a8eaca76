"""Serves the page on loopback, behind a secret, and to no other site's page."""

import json
import logging
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

from pydantic import ValidationError

from leakgauge.errors import LeakgaugeError, SettingsError, describe
from leakgauge.model.labels import OTHER
from leakgauge.report.private import REVIEW
from leakgauge.report.templating import page_parts
from leakgauge.review.session import Request, Session

_HOST = "127.0.0.1"
_LARGEST_REQUEST = 2**20
_QUICK_LABELS = ("person", "organization", "location", "date", "identifier", "demographic", "health", OTHER)
_MOST_QUICK_LABELS = 9
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

logger = logging.getLogger(__name__)


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, session: Session, port: int = 0) -> None:
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            raise SettingsError(f"Port {port} cannot be used: {describe(error)}. Give --port another.") from None
        self.session, self.secret = session, secrets.token_urlsafe(32)
        self.url = f"http://{_HOST}:{self.server_address[1]}/{self.secret}/"
        self.page = _page(session)

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's would look up the host's name

    def handle_error(self, request: object, client_address: object) -> None:
        """A connection broke. The default prints a traceback."""


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        static_page = self.server.session.run.records.with_name(REVIEW)
        match self._action():
            case "":
                self._send(HTTPStatus.OK, self.server.page, "text/html")
            case "records" if static_page.is_file():
                self._send(HTTPStatus.OK, static_page.read_bytes(), "text/html")
            case _:
                self._send(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        action, length = self._action(), self.headers.get("Content-Length", "")
        is_json = self.headers.get_content_type() == "application/json"
        if not (action and is_json and length.isdecimal() and int(length) <= _LARGEST_REQUEST):
            self._send(HTTPStatus.NOT_FOUND)
            return
        try:
            state = self.server.session.answer(action, Request.model_validate_json(self.rfile.read(int(length))))
        except ValidationError:
            self._send(HTTPStatus.BAD_REQUEST, b"The request is malformed.")
        except LeakgaugeError as error:
            self._send(HTTPStatus.CONFLICT, str(error).encode())
        except Exception as error:  # its text may quote a record
            logger.error("The review could not answer: %s.", describe(error))
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, f"This failed: {describe(error)}.".encode())
        else:
            self._send(HTTPStatus.OK, json.dumps(state).encode(), "application/json")

    def log_message(self, format: str, *args: object) -> None:
        """Each path holds the secret."""

    def _action(self) -> str | None:
        """The path after the secret. None for a request that must get nothing."""
        host = self.headers.get("Host", "")
        secret, slash, action = self.path.removeprefix("/").partition("/")
        is_allowed = (
            host.partition(":")[0] in (_HOST, "localhost")  # any other name is a site that points its DNS here
            and self.headers.get("Origin") in (None, f"http://{host}")
            and self.headers.get("Sec-Fetch-Site") in (None, "none", "same-origin")
            and secrets.compare_digest(secret.encode(), self.server.secret.encode())
        )
        return action if is_allowed and slash else None

    def _send(self, status: HTTPStatus, body: bytes = b"", content_type: str = "text/plain") -> None:
        self.send_response_only(status)
        own = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def _page(session: Session) -> bytes:
    labels = session.run.labels
    quick = labels if len(labels) <= _MOST_QUICK_LABELS else [one for one in _QUICK_LABELS if one in labels]
    values = {"metrics": session.run.metrics, "labels": labels, "quick_labels": quick}
    style, script = ("marks.css", "reading.css"), ("marks.js", "reading.js")
    return "".join(page_parts("reading.html.j2", values, style=style, script=script, is_served=True)).encode()
