"""Each way in which a server can fail one request, with words that the record's error must hold."""

from support.llm_server import DROP, Http, completion

FAULTS = {
    "rate-limit": (Http(429, {"error": "slow down"}, {"Retry-After": "0"}), "429"),
    "quota": (Http(429, {"error": {"code": "insufficient_quota"}}), "quota"),
    "long-pause": (Http(429, {}, {"Retry-After": "86400"}), "wait more than"),
    "server-error": (Http(500, {"error": "oops"}), "500"),
    "forbidden": (Http(403, "blocked"), "403"),
    "redirect": (Http(307, "", {"Location": "/elsewhere"}), "redirects"),
    "timeout": (Http(body=completion({"entities": []}).body, delay=3), "timed out"),
    "drip": (Http(body=completion({"entities": []}).body, drip=0.05), "timed out"),
    "dropped": (DROP, "dropped"),
    "html": (Http(body="<html>Sign in</html>", headers={"Content-Type": "text/html"}), "not JSON"),
    "refusal": (completion(None, refusal="No."), "refused"),
    "filtered": (completion({"entities": []}, "content_filter"), "refused"),
    "prose": (completion('I cannot help. {"entities": []}'), "not JSON"),
    "no-choices": (Http(body={"choices": []}), "no choices"),
    "no-content": (completion(""), "empty"),
    "empty-object": (completion({}), "fields"),
    "bare-list": (completion([]), "fields"),
    "null-list": (completion({"entities": None}), "fields"),
    "error-object": (completion({"entities": [], "error": "refused"}), "fields"),
    "wrong-key": (completion({"items": []}), "fields"),
    "bad-item": (completion({"entities": [{"text": "x"}]}), "fields"),
    "repeated-key": (completion('{"entities": [{"value": "x", "label": "y"}], "entities": []}'), "repeats"),
    "truncated": (completion('{"entities": [{"value": "No'), "cut off"),
    "token-limit": (completion('{"entities": []}   ', "length"), "cut off"),
    "huge": (completion({"entities": [], "x": "y" * 5_000_000}), "too large"),
    "huge-error": (Http(500, "y" * 5_000_000), "too large"),
    "nested": (completion('{"entities": ' + "[" * 100_000 + "]" * 100_000 + "}"), "nested"),
    "nested-reply": (Http(body="[" * 100_000 + "]" * 100_000), "nested"),
}
