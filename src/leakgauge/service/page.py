"""The OpenAPI schema as a page. FastAPI's own pages load their scripts from other sites."""

import secrets
from functools import partial
from importlib.resources import files
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Template

_PAGE = Template(files("leakgauge.service").joinpath("page.html").read_text(encoding="utf-8"), autoescape=True)


async def show_page(request: Request) -> HTMLResponse:
    nonce = secrets.token_urlsafe()
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; "
        "img-src data:; frame-ancestors 'none'"
    )
    api = request.app.openapi()
    page = _PAGE.render(api=api, json_schema=partial(_json_schema, api), nonce=nonce)
    return HTMLResponse(page, headers={"Content-Security-Policy": policy})


def _json_schema(api: dict[str, Any], body: dict[str, Any] | None) -> Any:
    schema = (body or {}).get("content", {}).get("application/json", {}).get("schema", {})
    return api["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
