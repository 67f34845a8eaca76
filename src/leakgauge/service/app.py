"""The service's routes, put together."""

from fastapi import FastAPI
from fastapi.responses import PlainTextResponse

from leakgauge.pipeline.live import LivePipeline
from leakgauge.service.guards import Guards
from leakgauge.service.options import ServiceOptions
from leakgauge.service.service import Service


def create_app(pipeline: LivePipeline, options: ServiceOptions) -> FastAPI:
    app = FastAPI(title="leakgauge", docs_url=None, redoc_url=None)
    app.state.service = Service(pipeline, options)
    app.add_middleware(Guards)

    app.add_api_route("/health", health, response_class=PlainTextResponse)
    return app


async def health() -> str:
    return "leakgauge is up"
