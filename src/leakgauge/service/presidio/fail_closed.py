"""Makes LiteLLM stop a request that the analyzer has refused.

With its default settings, LiteLLM reads the body of an error, logs it, and sends the text to the model unmasked. It
stops only if reading raises. So an error declares the charset ASCII and holds one character beyond it. LiteLLM decodes
by the charset, and raises. JSON is always UTF-8 and its charset has no effect (RFC 8259), so other clients get the
status and the reason as usual.
"""

import json
from http import HTTPStatus

from fastapi import Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_WARNING = "⚠ The text was not analyzed. Do not pass it on."


class FailClosed:
    """Has to lie outside every other middleware, since a guard's refusal is an error too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A mistyped address, which is not found, must not let the text through either.
        if scope["type"] != "http" or not scope["path"].endswith("/analyze"):
            await self._app(scope, receive, send)
            return
        start: Message = {"status": HTTPStatus.INTERNAL_SERVER_ERROR, "headers": []}
        body = bytearray()

        async def hold_errors(message: Message) -> None:
            if message["type"] == "http.response.start":
                start.update(message)
            if start["status"] < HTTPStatus.BAD_REQUEST:
                await send(message)
            else:
                body.extend(message.get("body", b""))

        try:
            await self._app(scope, receive, hold_errors)
        finally:
            if start["status"] >= HTTPStatus.BAD_REQUEST:
                await _error(start["status"], Headers(raw=start["headers"]), bytes(body))(scope, receive, send)


def _error(status: int, headers: Headers, body: bytes) -> Response:
    try:
        reason = json.loads(body)["error"]
    except (ValueError, KeyError):
        reason = HTTPStatus(status).phrase
    content = json.dumps({"error": reason, "warning": _WARNING}, ensure_ascii=False).encode(errors="replace")
    others = {name: value for name, value in headers.items() if name not in ("content-length", "content-type")}
    return Response(content, status, others, "application/json; charset=us-ascii")
