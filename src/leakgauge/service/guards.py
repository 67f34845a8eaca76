"""The checks that every request passes before a route sees it."""

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from leakgauge.service.refusals import Refusal, answer_refusal


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except Refusal as refusal:
            response = await answer_refusal(Request(scope), refusal)
            await response(scope, receive, send)
