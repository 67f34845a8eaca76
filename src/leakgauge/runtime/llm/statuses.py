"""What an HTTP error means for the request that met it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from leakgauge.runtime.llm.errors import BusyError, RequestError, TooLongError

LONGEST_PAUSE = 120
_TOO_LONG = re.compile(
    r"context.{0,20}(length|size|window)|maximum.{0,20}length|too (long|many tokens)|output limit was reached"
)
_ABOUT_REPLY_LIMIT = re.compile(r"max_(completion_|new_)?tokens|in the completion")
_CONTENT_FILTER = re.compile(r"content.{0,12}(filter|policy)|moderation|invalid_prompt|data_inspection")
_NO_SUCH_MODEL = re.compile(r"model.{0,200}(not.found|does not exist)|(invalid|unknown|not a valid|no such).model")
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.not.valid")
_NO_CREDIT = re.compile(
    r"credit.balance|(insufficient|out of|not enough|no).(credit|balance|funds|quota)|billing|budget.{0,20}exceed"
)
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar")
_PARAM = re.compile(r'"param"\s*:\s*"([\w-]+)')
_UNSUPPORTED = re.compile(
    r"unsupported|(not|n't) (be )?(support|allow|permit|accept)|unknown|unrecogni[sz]ed|unexpected|forbidden"
    r"|deprecated|instead|cannot both"
)
_BAD_VALUE = re.compile(r"invalid(?!_request)|must be|only")


@dataclass(frozen=True, repr=False)
class HttpError:
    status: int
    body: str
    """In lower case. It may quote the record, so it is searched and never shown."""
    retry_after: float

    @property
    def account_problem(self) -> str | None:
        """What is wrong with the key, the model or the account, and what to do. No change to a request mends it."""
        is_bad_request = self.status in (400, 422)
        if self.status == 402 or (self.status in (400, 403, 422) and _NO_CREDIT.search(self.body)):
            return "says that the account has no credit left; add credit, or use another key"
        if self.status in (401, 403) or (is_bad_request and _BAD_KEY.search(self.body)):
            return "rejects the API key; check the key and the endpoint"
        if self.status == 410:
            return "says that the model or the endpoint is retired; name another"
        if self.status in (404, 405) or (is_bad_request and _NO_SUCH_MODEL.search(self.body)):
            return "rejects the model's name or the endpoint's path; check both"
        return None

    @property
    def outlasts_retries(self) -> bool:
        return "insufficient_quota" in self.body or self.retry_after > LONGEST_PAUSE

    @property
    def is_permanent(self) -> bool:
        """The same request would fail the same, however long we waited."""
        return self.status < 500 and self.status not in (408, 409, 429)

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or (self.status in (400, 422, 500) and _TOO_LONG.search(self.body) is not None)

    @property
    def is_filtered(self) -> bool:
        return self.status in (400, 422) and _CONTENT_FILTER.search(self.body) is not None

    @property
    def may_refuse_a_field(self) -> bool:
        """Whether the same text might get through with other parameters, or in another response format."""
        return self.status in (400, 422, 500, 501) and not (
            self.is_too_long or self.is_filtered or self.account_problem
        )

    @property
    def names_format(self) -> bool:
        return _ABOUT_FORMAT.search(self.body) is not None

    @property
    def names_reply_limit(self) -> bool:
        return _ABOUT_REPLY_LIMIT.search(self.body) is not None

    @property
    def says_unsupported(self) -> bool:
        return _UNSUPPORTED.search(self.body) is not None

    def refused_field(self, sent: Iterable[str]) -> str | None:
        """The one of the request's fields that the error blames: in `param`, or else first in its message."""
        by_lower_case = {name.lower(): name for name in sent}
        if not self.may_refuse_a_field:
            return None
        if (param := _PARAM.search(self.body)) and param[1] in by_lower_case:
            return by_lower_case[param[1]]
        if not (self.says_unsupported or _BAD_VALUE.search(self.body)):
            return None
        return next((by_lower_case[word] for word in re.findall(r"[\w-]+", self.body) if word in by_lower_case), None)

    def failure(self) -> RequestError:
        if self.is_too_long:
            return TooLongError("the prompt is too long for the server; set context_size to the server's own")
        if self.is_filtered:
            return RequestError(f"HTTP {self.status}: the server's content filter refused the text")
        if "insufficient_quota" in self.body:
            return RequestError(f"HTTP {self.status}: the quota is used up")
        if self.retry_after > LONGEST_PAUSE:
            return RequestError(f"HTTP {self.status}: the server asks to wait more than {LONGEST_PAUSE} seconds")
        if self.status == 429:
            return BusyError("HTTP 429: too many requests")
        if not self.is_permanent:
            return BusyError(f"HTTP {self.status}: the server failed")
        if self.status < 400:
            return RequestError(f"HTTP {self.status}: the server redirects, and text goes to the named endpoint only")
        return RequestError(f"HTTP {self.status}: the server rejected the request")
