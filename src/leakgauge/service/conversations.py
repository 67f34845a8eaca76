"""The routes that mask a conversation's turns and restore its replies."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from leakgauge.api.conversation import Conversation
from leakgauge.formats.encodings import without_surrogates
from leakgauge.service.service import ServiceDependency

router = APIRouter()
Text = Annotated[str, AfterValidator(without_surrogates)]


class MaskRequest(BaseModel):
    # A misspelt `state` would silently start a new conversation.
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"text": "Write to ana@example.org."}]})

    text: Text = Field(description="One turn of the conversation.")
    state: str | None = Field(None, description="That of the last reply from /mask. Leave it out in the first turn.")


class MaskReply(BaseModel):
    text: str = Field(description="The masked text.")
    state: str = Field(description="The conversation so far, encrypted. Send it with the next request.")


class RestoreRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"text": "", "state": ""}]})

    text: Text = Field(description="The model's reply.")
    state: str = Field(description="That of the last reply from /mask.")


class RestoreReply(BaseModel):
    text: str = Field(description="The text with the originals put back.")


@router.post("/mask")
async def mask(request: MaskRequest, service: ServiceDependency) -> MaskReply:
    """Mask one turn. A value keeps its replacement over all the turns that pass the state on."""

    def work() -> MaskReply:
        state = None if request.state is None else service.states.decrypt(request.state)
        conversation = Conversation(service.pipeline, state)
        return MaskReply(text=conversation.mask(request.text), state=service.states.encrypt(conversation.dump()))

    reply = await service.run(work, detects_in=[request.text])
    service.sample(request.text)
    return reply


@router.post("/restore")
async def restore(request: RestoreRequest, service: ServiceDependency) -> RestoreReply:
    """Put the conversation's originals back into a reply."""

    def work() -> RestoreReply:
        conversation = Conversation(service.pipeline, service.states.decrypt(request.state))
        return RestoreReply(text=conversation.restore(request.text))

    return await service.run(work)
