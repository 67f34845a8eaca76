"""What an HTTP error means for the request that met it."""

import re
from dataclasses import dataclass

from leakgauge.runtime.llm.errors import BusyError, RequestError, TooLongError

LONGEST_PAUSE = 120
_TOO_LONG = re.compile(r"context.{0,20}(length|size|window)|maximum.{0,20}length|too (long|many tokens)")
_NO_SUCH_MODEL = re.compile(r"model.{0,200}(not.found|does not exist)|(invalid|unknown|not a valid|no such).model")
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.not.valid")
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar")


@dataclass(frozen=True, repr=False)
class HttpError:
    status: int
    body: str
    """In lower case. It may quote the record, so it is searched and never shown."""
    retry_after: float

    @property
    def rejects(self) -> str | None:
        """The setting that the server finds fault with."""
        if self.status in (401, 403) or (self.status == 400 and _BAD_KEY.search(self.body)):
            return "the API key"
        if self.status in (404, 405) or (self.status in (400, 422) and _NO_SUCH_MODEL.search(self.body)):
            return "the model's name or the endpoint's path"
        return None

    @property
    def lasts(self) -> bool:
        """No retry within this run is likely to get through."""
        return "insufficient_quota" in self.body or self.retry_after > LONGEST_PAUSE

    @property
    def may_refuse_format(self) -> bool:
        return self.status in (400, 422, 500, 501) and not self._too_long

    @property
    def names_format(self) -> bool:
        return _ABOUT_FORMAT.search(self.body) is not None

    def failure(self) -> RequestError:
        if self._too_long:
            return TooLongError("the prompt is too long for the server; set context_size to the server's own")
        if "insufficient_quota" in self.body:
            return RequestError(f"HTTP {self.status}: the quota is used up")
        if self.retry_after > LONGEST_PAUSE:
            return RequestError(f"HTTP {self.status}: the server asks to wait more than {LONGEST_PAUSE} seconds")
        if self.status == 429:
            return BusyError("HTTP 429: too many requests")
        if self.status >= 500 or self.status in (408, 409):
            return BusyError(f"HTTP {self.status}: the server failed")
        if self.status < 400:
            return RequestError(f"HTTP {self.status}: the server redirects, and text goes to the named endpoint only")
        return RequestError(f"HTTP {self.status}: the server rejected the request")

    @property
    def _too_long(self) -> bool:
        return self.status == 413 or (self.status in (400, 422, 500) and _TOO_LONG.search(self.body) is not None)
