"""What a field is to its format. Both its place and its form have to fit, so that a key alone exempts nothing."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from leakgauge.model.body import Container, Field
from leakgauge.text.fields.words import MEASURES, PEOPLE, ROLES, TYPES, is_common, singular, words_of


class Role(Enum):
    DATA = auto()
    KEYWORD = auto()
    """One of a closed list of words."""
    NAME = auto()
    """Of a field, a type or a tool."""
    MODEL = auto()
    ID = auto()
    """Of a call or a span, made up by a machine."""
    MEASURE = auto()
    DESCRIPTION = auto()
    """Of a tool or its parameters."""


_CODE_NAME = re.compile(r"(?!.*\d{4})[$@_#/]{0,3}[^\W\d][\w.:/$-]{0,127}")
_JOINED_WORDS = re.compile(r"[a-z]+(?:[_./-][a-z]+\d{0,2})+(?:_20\d{6})?")
_MODEL = re.compile(
    r"(?i)(?:[a-z-]{2,24}[/.]){0,2}(?:(?:meta-|chat|code)?(?:gpt|llama)|o\d|claude-|gemini-|gemma|m[ai][a-z]{1,4}tral"
    r"|qwen|deepseek|phi-|command-|grok-|text-|davinci|whisper-|dall-e|nova-|titan-|smollm|kimi-|glm-)"
    r"(?:[a-z.:-]|\d{1,4}(?!\d)|20\d{6}(?!\d)){0,48}"
)
_RANDOM = r"(?=[\w-]*[A-Za-z])(?!.*\d{7})[\w-]{1,64}|[\da-f]{16,64}"
_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
_PREFIXED_ID = re.compile(
    rf"(?:call|toolu|srvtoolu|tooluse|fc|msg|chatcmpl|resp|fp)[_-](?:\d{{1,5}}|{_UUID}|{_RANDOM})"
)
_BARE_ID = re.compile(rf"\d{{1,3}}|{_UUID}|(?=.*[a-z])(?!.*\d{{5}})[A-Za-z\d]{{1,40}}")
_TRACE_ID = re.compile(rf"(?:0x)?(?:[\da-fA-F]{{16}}){{1,2}}|{_UUID}")
_STANDARD_URL = re.compile(
    r"https?://(?:(?:json-schema|(?:terminology\.)?hl7|loinc|unitsofmeasure)\.org|snomed\.info|opentelemetry\.io"
    r"|www\.nlm\.nih\.gov)(?:/[\w./#-]{0,99})?|urn:oid:[\d.]{3,64}"
)
_SMALL_FRACTION = re.compile(r"-?0\.\d+|.*[eE]-\d+")
_POSITION = re.compile(r"(?i)lat|lon|lng|coord|geo|loc|pos|point|gps")
_CONCEPT = re.compile(r"[\w.-]{1,18}")

_CALL_ID_KEYS = ("toolcallid", "tooluseid", "callid")
_TRACE_KEYS = ("traceid", "spanid", "parentspanid", "parentid")
_TYPE_WORDS = ("type", "object", "reason", "kind", "use", "system", "choice", "status")
_TOOL_HOLDERS = ("function", "functioncall", "functionresponse", "tool", "toolchoice", "tooluse", "jsonschema")
_SCHEMA_KEYS = ("parameters", "inputschema", "outputschema", "schema")


def role_of(field: Field) -> Role:
    if field.kind == "key":
        return _role_of_key(field)
    key, holder = key_of(field)
    words = words_of(key)
    if not (holder and words):
        return Role.DATA
    if field.kind == "number":
        is_measure = words[-1] in MEASURES or "token" in words[:-1] or "".join(words).endswith("statuscode")
        is_measure |= bool(_SMALL_FRACTION.fullmatch(field.value)) and not _POSITION.search(key)
        fits = is_measure or (key not in ("default", "const", "examples", "enum") and _in_schema(holder))
        return Role.MEASURE if fits and len(field.value.partition(".")[0]) <= 8 else Role.DATA
    return _role_of_string(field, words, holder)


def key_of(field: Field) -> tuple[str, Container | None]:
    """The nearest key above a value and the object that has it. Of a pair {"key": k, "value": v}, it is k."""
    key, holder = next(keys_above(field), ("", None))
    pair = holder.parent if holder and holder.name == "value" and key.endswith("Value") else holder
    if pair and (key == "value" or pair is not holder):
        named = pair.members.get("key") or pair.members.get("name")
        return (named, pair) if isinstance(named, str) and len(named) < 100 else (key, holder)
    return key, holder


def keys_above(node: Field | Container) -> Iterator[tuple[str, Container]]:
    while node.parent:
        if isinstance(node.name, str):
            yield node.name, node.parent
        node = node.parent


def is_call_id(field: Field) -> bool:
    if field.kind == "key" or not field.parent or not isinstance(field.name, str):
        return False
    members = field.parent.members
    is_call = "function" in members or _joined(_key_above(field.parent)) in ("toolcalls", *_TOOL_HOLDERS)
    return _joined(field.name) in _CALL_ID_KEYS or (field.name == "id" and (is_call or _is_tool_use(field.parent)))


def _role_of_key(field: Field) -> Role:
    if is_common(field.value) and len(field.value) < 40 and sum(map(str.isdigit, field.value)) < 4:
        return Role.KEYWORD
    above = words_of(_key_above(field.parent))
    lists_people = bool(above) and singular(above[-1]) in PEOPLE and (above[-1] not in PEOPLE or "by" in above)
    is_record = bool(field.parent and isinstance(field.parent.name, int))
    return Role.NAME if _CODE_NAME.fullmatch(field.value) and (is_record or not lists_people) else Role.DATA


def _role_of_string(field: Field, words: list[str], holder: Container) -> Role:
    value, key = field.value, "".join(words)
    if (words[-1] in ("role", "from", "speaker") and value.lower() in ROLES) or (
        words[-1] in _TYPE_WORDS and value in TYPES
    ):
        return Role.KEYWORD
    if _is_machine_id(field, key):
        return Role.ID
    if "model" in words and _MODEL.fullmatch(value):
        return Role.MODEL
    if _is_name(value, words, holder):
        return Role.NAME
    if key not in ("description", "title", "enum", "pattern"):
        return Role.DATA
    return Role.DESCRIPTION if _in_schema(holder) or _is_tool_definition(holder) else Role.DATA


def _is_machine_id(field: Field, key: str) -> bool:
    if key.endswith(("id", "fingerprint")) and _PREFIXED_ID.fullmatch(field.value):
        return True
    form = _TRACE_ID if key in _TRACE_KEYS else _BARE_ID if is_call_id(field) else None
    return bool(form and form.fullmatch(field.value))


def _is_name(value: str, words: list[str], holder: Container) -> bool:
    key, members = "".join(words), holder.members
    if _STANDARD_URL.fullmatch(value):
        return True
    if key == "code" and isinstance(system := members.get("system"), str) and _STANDARD_URL.fullmatch(system):
        return system.startswith("http") and bool(_CONCEPT.fullmatch(value))
    if not _CODE_NAME.fullmatch(value):
        return words[-1] in _TYPE_WORDS and bool(_JOINED_WORDS.fullmatch(value))
    if key == "role":
        return value.islower() and any(name in members for name in ("content", "parts", "text"))
    if words[-1] == "model":
        return value.islower() and "-" in value
    if key == "name":
        return _is_tool(holder)
    return (
        key.endswith(("resourcetype", "toolname", "functionname"))
        or (key == "key" and "value" in members and bool(_JOINED_WORDS.fullmatch(value)))
        or (words[-1] in _TYPE_WORDS and bool(_JOINED_WORDS.fullmatch(value)))
        or (key in ("type", "format", "required", "ref") and _in_schema(holder))
    )


def _is_tool(holder: Container) -> bool:
    return (
        _joined(_key_above(holder)) in (*_TOOL_HOLDERS, "tools", "functions", "toolcalls")
        or holder.members.get("role") in ("tool", "function")
        or _is_tool_use(holder)
        or _is_tool_definition(holder)
        or "arguments" in holder.members
    )


def _is_tool_definition(holder: Container) -> bool:
    schemas = map(holder.members.get, ("parameters", "input_schema", "inputSchema"))
    return any(isinstance(schema, Container) and _in_schema(schema) for schema in schemas)


def _is_tool_use(holder: Container) -> bool:
    kind = holder.members.get("type")
    return isinstance(kind, str) and kind.endswith(("tool_use", "function_call", "tool_call"))


def _in_schema(holder: Container | None) -> bool:
    while holder:
        is_schema = "properties" in holder.members or holder.members.get("type") in ("object", "array")
        if is_schema and ("$schema" in holder.members or _joined(str(holder.name)) in _SCHEMA_KEYS):
            return True
        holder = holder.parent
    return False


def _key_above(container: Container | None) -> str:
    return next(keys_above(container), ("", None))[0] if container else ""


def _joined(key: str) -> str:
    return "".join(words_of(key))
