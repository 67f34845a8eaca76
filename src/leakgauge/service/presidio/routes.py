"""Presidio's routes, with its statuses and the wording of the errors that its clients look for."""

import json
import re
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from leakgauge.service.presidio import analyzer, anonymizer
from leakgauge.service.presidio.entities import Wanted, entity_type
from leakgauge.service.presidio.operators import ANONYMIZERS, DEANONYMIZERS
from leakgauge.service.presidio.protocol import (
    AnalyzeRequest,
    AnalyzerResult,
    AnonymizeRequest,
    DeanonymizeRequest,
    Rewritten,
    Unanswerable,
)
from leakgauge.service.refusals import Failed, Invalid, Refusal, TooLarge
from leakgauge.service.service import Service, ServiceDependency
from leakgauge.text.languages.identify import SUPPORTED

_NO_RECOGNIZERS = "No matching recognizers were found to serve the request."
_MOST_TEXTS = 10_000
# Up to this size, writing the reply takes less time than handing it to a thread.
_FEW_CHARACTERS = 5_000


class _PresidioRoute(APIRoute):
    """Answers a malformed request as Presidio does. FastAPI's own answer would quote it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                return await handle(request)
            except (RequestValidationError, ValidationError) as error:
                first = error.errors()[0]
                names = [part for part in first["loc"] if part != "body" and isinstance(part, str)]
                if not names or getattr(error, "body", None) == {}:
                    raise Refusal("Invalid request json. Send a JSON object as application/json.") from None
                kind = Refusal if self.endpoint is analyze else Invalid
                raise kind(f"Invalid input, {names[0]}: {first['msg']}") from None

        return handle_or_refuse


router = APIRouter(route_class=_PresidioRoute, tags=["Presidio"])


@router.post("/analyze", response_model=list[AnalyzerResult] | list[list[AnalyzerResult]])
async def analyze(request: AnalyzeRequest, service: ServiceDependency) -> Response:
    """Find the personal data in a text, or in each of a list."""
    wanted = _check(request, service)
    outcomes = await service.detect(request.texts)
    if not any(outcome.detection for outcome in outcomes):
        raise Failed(f"The text could not be analyzed ({outcomes[0].error}).")
    for text in request.texts:
        service.sample(text)

    def reply() -> Response:
        results = analyzer.analyze(request, wanted, outcomes)
        return _json(results[0] if isinstance(request.text, str) else results)

    has_patterns = request.ad_hoc_recognizers or request.allow_list_match == "regex"
    is_quick = not has_patterns and sum(map(len, request.texts)) <= _FEW_CHARACTERS
    return reply() if is_quick else await service.run(reply)


@router.get("/supportedentities")
async def supported_entities(service: ServiceDependency, language: str = "en") -> list[str]:
    """The entity types that the service's settings have it look for."""
    _check_language(language)
    return sorted(set(map(entity_type, service.labels)))


@router.get("/recognizers")
async def recognizers(language: str = "en") -> list[str]:
    """The model and the rules decide together, so they count as one."""
    _check_language(language)
    return [analyzer.RECOGNIZER]


@router.post("/anonymize", response_model=Rewritten)
async def anonymize(request: AnonymizeRequest, service: ServiceDependency) -> Response:
    """Replace the given places of a text."""
    return _json(await service.run(partial(anonymizer.anonymize, request)))


@router.post("/deanonymize", response_model=Rewritten)
async def deanonymize(request: DeanonymizeRequest, service: ServiceDependency) -> Response:
    """Decrypt the given places of a text."""
    return _json(await service.run(partial(anonymizer.deanonymize, request)))


@router.get("/anonymizers")
async def anonymizers() -> list[str]:
    return list(ANONYMIZERS)


@router.get("/deanonymizers")
async def deanonymizers() -> list[str]:
    return list(DEANONYMIZERS)


def _check(request: AnalyzeRequest, service: Service) -> Wanted:
    if not request.text:
        raise Unanswerable("No text provided")
    if not request.language:
        raise Unanswerable("No language provided")
    if len(request.texts) > _MOST_TEXTS:
        raise TooLarge(f"The list has more than {_MOST_TEXTS:,} texts.")
    _check_language(request.language)
    wanted = Wanted(request.entities or (), service.pipeline.context.settings.scope.policy)
    if request.entities and not request.recognizers and not wanted.includes_any(service.labels):
        raise Unanswerable(_NO_RECOGNIZERS)
    return wanted


def _check_language(language: str) -> None:
    """Detection reads every supported language at once, so the code chooses nothing."""
    if re.split("[-_]", language.lower())[0] not in SUPPORTED:
        raise Unanswerable(_NO_RECOGNIZERS)


def _json(content: object) -> Response:
    """With escapes, since UTF-8 cannot hold the lone surrogates that a request may have."""
    return Response(json.dumps(content, default=BaseModel.model_dump), media_type="application/json")
