"""Where a served server's generated password is kept, so that its owner's commands and browser need not ask for it."""

import base64
import html
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from prefect.settings import get_current_settings
from pydantic import SecretStr

from leakgauge.flows.middleware import LOGIN_PATH
from leakgauge.flows.server_process import LOOPBACK
from leakgauge.storage.files import private_folder, write_atomically

HOME_ADVICE = "Set PREFECT_HOME to a folder that you can write."
_PASSWORD_FILE = "password"


@dataclass(frozen=True)
class SavedLogin:
    password: str = field(repr=False)
    password_file: Path
    page: Path
    """Logs a browser in. A link that held the password would show in the process list once it was clicked."""


@contextmanager
def saved_login(origin: str, password: str) -> Iterator[SavedLogin]:
    folder = private_folder(_folder_of(origin), HOME_ADVICE)
    saved = SavedLogin(password, folder / _PASSWORD_FILE, folder / "login.html")
    link = html.escape(f"{origin}{LOGIN_PATH}#{base64.b64encode(password.encode()).decode()}")
    try:
        write_atomically(saved.password_file, password.encode())
        write_atomically(saved.page, f'<!doctype html><meta http-equiv="refresh" content="0;url={link}">'.encode())
        yield saved
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def use_saved_login() -> None:
    """Add the password to the current settings, if they have none and name a server that this user serves."""
    api = get_current_settings().api
    if not api.url or api.auth_string is not None:
        return
    # Under the name localhost, the password could reach another user who listens on the same port of ::1.
    url = api.url.replace("//localhost:", f"//{LOOPBACK}:", 1)
    with suppress(OSError, ValueError):
        api.auth_string, api.url = SecretStr((_folder_of(url) / _PASSWORD_FILE).read_text(encoding="ascii")), url


def _folder_of(url: str) -> Path:
    address = urlsplit(url)
    name = f"{address.hostname}-{address.port}".replace(":", "_")
    return get_current_settings().home.absolute() / "leakgauge-logins" / name
