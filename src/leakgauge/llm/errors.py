"""The ways in which one request fails, and what an HTTP error means. No message holds what the server said."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from leakgauge.errors import RecordError

LONGEST_PAUSE = 120
SEARCHED_CHARACTERS = 4096
_TOO_LONG = re.compile(
    r"context.{0,20}(length|size|window)|maximum.{0,20}length|too (long|many tokens)|output limit was reached"
)
_ABOUT_REPLY_LIMIT = re.compile(r"max_(completion_|new_)?tokens|in the completion|input or output tokens")
_CONTENT_FILTER = re.compile(r"content.{0,12}(filter|policy)|moderation|invalid_prompt|data_inspection")
_NO_SUCH_MODEL = re.compile(r"model.{0,200}(not.found|does not exist)|(invalid|unknown|not a valid|no such).model")
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.not.valid")
_NO_CREDIT = re.compile(
    r"credit.balance|(insufficient|out of|not enough|no).(credit|balance|funds|quota)|budget.{0,20}exceed"
)
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar")
_PARAM = re.compile(r'"param"\s*:\s*"([\w-]+)')
_UNSUPPORTED = re.compile(
    r"unsupported|(not|n't) (be )?(support|allow|permit|accept)|unknown|unrecogni[sz]ed|unexpected|forbidden"
    r"|deprecated|instead|cannot both"
)
_BAD_VALUE = re.compile(r"invalid(?!_request)|must be|only")
_JSON_ESCAPE = re.compile(r"\\(u[0-9a-f]{4}|.)")


class RequestError(RecordError):
    """Asking the same again would fail the same."""


class BusyError(RequestError):
    transient = True


class TooLongError(RequestError):
    """The prompt or the reply did not fit. A smaller piece of the record may."""


@dataclass(frozen=True, repr=False)
class HttpError:
    status: int
    """The one in the body, where a gateway sends an error under 200."""
    body: str
    """In lower case. It may quote the record, so it is searched and never shown."""
    retry_after: float

    @property
    def account_problem(self) -> str | None:
        """What is wrong with the key, the model or the account, and what to do. No change to a request mends it."""
        is_bad_request = self.status in (400, 422)
        if self.is_out_of_credit:
            return "says that the account has no credit or quota left; add credit, or use another key"
        if self.status in (401, 403) or (is_bad_request and _BAD_KEY.search(self.body)):
            return "rejects the API key; check the key and the endpoint"
        if self.status == 410:
            return "says that the model or the endpoint is retired; name another"
        if self.status in (404, 405) or (is_bad_request and _NO_SUCH_MODEL.search(self.body)):
            return "rejects the model's name or the endpoint's path; check both"
        return None

    @property
    def is_out_of_credit(self) -> bool:
        if self.status in (400, 403, 422) and "billing" in self.body:  # an ordinary 429 speaks of billing too
            return True
        return self.status == 402 or (self.status in (200, 400, 403, 422, 429) and bool(_NO_CREDIT.search(self.body)))

    @property
    def outlasts_retries(self) -> bool:
        return self.retry_after > LONGEST_PAUSE and not self.is_too_long

    @property
    def is_permanent(self) -> bool:
        """The same request would fail the same, however long we waited."""
        if self.is_out_of_credit or self.exceeds_rate_limit:
            return True
        return self.status < 500 and self.status not in (408, 409, 429)

    @property
    def exceeds_rate_limit(self) -> bool:
        """This one request has more tokens than the account may send in a minute."""
        return self.status == 429 and "request too large" in self.body

    @property
    def is_too_long(self) -> bool:
        if self.status == 413 or self.exceeds_rate_limit:
            return True
        return self.status in (400, 422, 500) and _TOO_LONG.search(self.body) is not None

    @property
    def is_filtered(self) -> bool:
        return self.status in (200, 400, 422) and _CONTENT_FILTER.search(self.body) is not None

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
        return self._first_named(by_lower_case.values())

    def named_field(self, sent: Iterable[str]) -> str | None:
        """The first of these fields that a bad request's error names, in whatever words."""
        is_about_fields = self.status in (400, 422) and self.may_refuse_a_field and not self.names_format
        return self._first_named(sent) if is_about_fields else None

    def _first_named(self, sent: Iterable[str]) -> str | None:
        by_lower_case = {name.lower(): name for name in sent}
        words = re.findall(r"[\w-]+", _JSON_ESCAPE.sub(" ", self.body))
        return next((by_lower_case[word] for word in words if word in by_lower_case), None)

    def failure(self) -> RequestError:
        if self.exceeds_rate_limit:
            return TooLongError("HTTP 429: the request is larger than the account's rate limit; lower max_tokens")
        if self.is_too_long:
            return TooLongError("the prompt is too long for the server; set context_size to the server's own")
        if self.is_filtered:
            return RequestError(f"HTTP {self.status}: the server's content filter refused the text")
        if self.is_out_of_credit:
            return RequestError(f"HTTP {self.status}: the credit or the quota is used up")
        if self.retry_after > LONGEST_PAUSE:
            return RequestError(f"HTTP {self.status}: the server asks to wait more than {LONGEST_PAUSE} seconds")
        if self.status == 429:
            return BusyError("HTTP 429: too many requests")
        if not self.is_permanent:
            return BusyError(f"HTTP {self.status}: the server failed")
        if self.status < 400:
            return RequestError(f"HTTP {self.status}: the server redirects, and text goes to the named endpoint only")
        return RequestError(f"HTTP {self.status}: the server rejected the request")
