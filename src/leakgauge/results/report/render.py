"""Templates, with every value escaped, and pages that may load nothing."""

import hashlib
import re
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from leakgauge.results.summary import share
from leakgauge.results.wording import counted
from leakgauge.text.escape import printable


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def write_page(path: Path, template: str, *, style: str, script: str | None = None, **values: object) -> None:
    """Stream a page to disk. Its policy admits its own style and script, by their hashes, and nothing else."""
    css, js = _asset("page.css") + _asset(style), script and _asset(script)
    policy = (
        f"default-src 'none'; style-src {_policy_source(css)}; script-src {_policy_source(js)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    parts = _environment().get_template(template).generate(values, policy=policy, css=css, js=js)
    with path.open("w", encoding="utf-8", newline="\n") as page:
        page.writelines(parts)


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


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _policy_source(source: str | None) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'" if source else "'none'"
