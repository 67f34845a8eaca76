"""The service's routes, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from leakgauge.pipeline.live import LivePipeline
from leakgauge.service import conversations
from leakgauge.service.guards import Guards
from leakgauge.service.options import ServiceOptions
from leakgauge.service.page import show_page
from leakgauge.service.presidio.fail_closed import FailClosed
from leakgauge.service.presidio.routes import router as presidio_router
from leakgauge.service.refusals import Invalid
from leakgauge.service.service import Service, ServiceDependency


def create_app(pipeline: LivePipeline, options: ServiceOptions) -> FastAPI:
    app = FastAPI(
        title="leakgauge",
        description="Masks personal data in text, and restores it in replies.",
        version=version("leakgauge"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers={RequestValidationError: _refuse_invalid_body, HTTPException: _answer_http_error},
        responses={"4XX": {"description": 'Refused, with the reason as {"error": "..."}.'}},
    )
    app.state.service = Service(pipeline, options)
    app.add_middleware(Guards, service=app.state.service)
    app.add_middleware(FailClosed)  # the last one added is the outermost

    app.include_router(conversations.router)
    app.include_router(presidio_router)
    app.add_api_route("/health", health, response_class=PlainTextResponse)
    app.add_api_route("/health", health, methods=["HEAD"], include_in_schema=False)  # as `wget --spider` asks
    app.add_api_route("/metrics", metrics, response_class=PlainTextResponse)
    app.add_api_route("/docs", show_page, include_in_schema=False)
    return app


async def health() -> str:
    """Answers once the models are loaded. It needs no secret."""
    return "leakgauge is up"


async def metrics(service: ServiceDependency) -> Response:
    """Counters for Prometheus."""
    return Response(generate_latest(service.counters.registry), media_type=CONTENT_TYPE_LATEST)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with app.state.service.running():
        yield


async def _refuse_invalid_body(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer quotes the body. A key may be the sender's text too, so only our own fields are named."""
    fault = error.errors()[0]
    if fault["type"] == "extra_forbidden":
        raise Invalid("The body has a field that this route does not take. See /docs.")
    if fault["type"] == "json_invalid" or len(fault["loc"]) < 2:
        raise Invalid("The body must be a JSON object, sent with Content-Type: application/json.")
    problem = "is missing" if fault["type"] == "missing" and len(fault["loc"]) == 2 else "is not valid"
    raise Invalid(f"The field {fault['loc'][1]} {problem}. See /docs.")


async def _answer_http_error(request: Request, error: HTTPException) -> Response:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)
