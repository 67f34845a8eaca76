"""The words of the JSON formats for chats, tools, traces and health records."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*")
_NAME_LOCALES = "en de_DE es_ES fr_FR it_IT nl_NL pl_PL pt_BR sv_SE tr_TR en_IN"


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ROLES = _set(
    """system developer user assistant tool function model human gpt ai bot chatbot agent customer observation
    function_call ipython prompter"""
)
TYPES = _set(
    """text image audio video file document function message reasoning thinking refusal base64 url ephemeral custom
    object array string number integer boolean null auto none required any stop length error
    official usual home work mobile phone email"""
)
PEOPLE = _set(
    """user customer client patient person people employee member author sender recipient participant attendee contact
    owner student passenger guest applicant candidate doctor physician assignee reporter requester buyer seller driver
    tenant spouse child children friend speaker caller enduser"""
)
PROSE_KEYS = _set(
    """content text parts prompt completion instruction instructions input output question answer response query q
    message body thinking chosen rejected"""
)
STREAM_KEYS = _set("delta deltas chunk chunks stream token tokens")
"""At or below one of these, strings may be the chunks of one reply, if their own key is one of the next."""
CHUNK_KEYS = STREAM_KEYS | _set("content text json arguments input response completion thinking reasoning transcript")
MODEL_FAMILIES = _set("claude gemma kimi llama nova titan")
MEASURES = _set(
    """token tokens count ms ns us millis seconds duration latency elapsed index size bytes length temperature p k n
    logprob seed version limit offset page kind flags status port width retries"""
)
COMMON = (ROLES | TYPES | PEOPLE | MEASURES).union(
    _set(
        """a account action add address admin age amount answer api appointment args arguments ask at attributes author
        base bill birth body book by calculate calendar call cancel card case category chat check choices city class
        code comment company completion content context conversations country create created data date day default
        delete description detail details display do domain duration end entry enum event events extension family fetch
        field find first flight for format from full gen gender get given grade group header history host id in info
        input is issue item items job key label language last level line link links list location log look lookup mail
        main make mark max messages meta metadata method min mode name new next no note notes of on open options order
        output parameters parent parts password path period plan post price priority product profile prompt properties
        query question rank rate read reason record reference reply report request resource response result role run
        save schedule schema scope score search send server service session set source span start state store street
        subject summary tag tags target task team test ticket time title to tools total trace type unit update usage use
        value ward weather web write year zip"""
    )
)


def words_of(name: str) -> list[str]:
    """In lower case, however they are joined: `toolCallId`, `tool_call_id`."""
    return [word.lower() for word in _WORD.findall(name)]


def singular(word: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<![su])s$", "", re.sub(r"ies$", "y", word))


def is_common(name: str) -> bool:
    return not re.search(r"\d{3}|@", name) and all(
        word in COMMON or singular(word) in COMMON for word in words_of(name)
    )


def holds_a_name(words: Sequence[str]) -> bool:
    """A given name, or a surname after another word that is not common."""
    return any(word in _names("first_names") for word in words) or any(
        last in _names("last_names") and not is_common(first) for first, last in pairwise(words)
    )


@cache
def _names(kind: str) -> frozenset[str]:
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in _NAME_LOCALES.split())
    return frozenset(name.lower() for one in providers for name in getattr(one, kind) if len(name) > 2) - COMMON
