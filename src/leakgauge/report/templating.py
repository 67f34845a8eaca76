"""Templates, with every value escaped, and pages that may load nothing."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from leakgauge.text.wording import counted, printable, share

Assets = str | tuple[str, ...]


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def write_page(path: Path, template: str, *, style: Assets, script: Assets = (), **values: object) -> None:
    """Stream a page to disk."""
    with path.open("w", encoding="utf-8", newline="\n") as page:
        page.writelines(page_parts(template, values, style=style, script=script))


def page_parts(
    template: str, values: Mapping[str, object], *, style: Assets, script: Assets, is_served: bool = False
) -> Iterator[str]:
    """The policy admits the page's own style and script, by their hashes, and requests to its own server."""
    css, js = _assets("page.css") + _assets(style), _assets(script)
    policy = (
        f"default-src 'none'; style-src {_policy_source(css)}; script-src {_policy_source(js)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    ) + "; connect-src 'self'" * is_served
    return _environment().get_template(template).generate(values, policy=policy, css=css, js=js)


def utc_time(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "figure": share,
        "counted": counted,
        "with_code": _with_code,
        "utc_time": utc_time,
        "number": lambda value: "n/a" if value is None else f"{value:,}",
        "percent": lambda part: f"{100 * part:.2f}%",
        "words": lambda name: name.replace("_", " "),
    }
    environment.tests["prefixed"] = str.startswith
    return environment


def _with_code(text: str) -> Markup:
    """Escaped text, with what stood between backticks as code."""
    return Markup(re.sub(r"`([a-zA-Z ]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _assets(names: Assets) -> Markup:
    paths = (files(__package__) / "templates" / name for name in ((names,) if isinstance(names, str) else names))
    return Markup("".join(path.read_text(encoding="utf-8") for path in paths))


def _policy_source(source: str | None) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'" if source else "'none'"
