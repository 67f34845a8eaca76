"""Tell a local path from an fsspec address and from a database's table."""

import re
from pathlib import Path

from leakgauge.errors import InputError

_SQL = "sql:"
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+(?:://|::)", re.IGNORECASE)
# A password, a token in the user's place, or a query, which is where a signature goes. A lone ? is a wildcard.
_IN_URL = r"://[^/@]*:[^@]*@|https?://[^/]*@|://[^?]*\?.*=|https?://[^?]*\?"
# A database's address is a secret even without a password: as a URL, or in the drivers' key=value form.
_DATABASE = r"^\s*(?:sql:.*|(?:postgres|postgresql|mysql|mariadb|mssql|oracle|sqlite)(?:\+\w+)?)://|(?:^|[\s;])(?:password|pwd)="
CREDENTIALS = f"(?i){_IN_URL}|{_DATABASE}"


def is_remote(given: str | Path) -> bool:
    return isinstance(given, str) and bool(_ADDRESS.match(given)) and not is_sql(given)


def is_sql(given: str | Path) -> bool:
    return isinstance(given, str) and given.startswith(_SQL)


def table_of(given: str) -> str:
    return given.removeprefix(_SQL).strip()


def holds_credentials(given: object) -> bool:
    return isinstance(given, str) and bool(re.search(CREDENTIALS, given))


def check_addresses(*addresses: object) -> None:
    """Call this before Prefect sees them, since it stores a flow's parameters."""
    for given in addresses:
        if holds_credentials(given):
            raise InputError(
                "An address must hold no credentials and no signed query, because it is stored and shown. "
                "Storage takes its credentials from the environment, and a database is read as sql:TABLE, "
                "with --database-env or --database-secret."
            )
        if isinstance(given, str) and is_sql(given) and re.match(r"(?i)(select|with)\s", table_of(given)):
            raise InputError("A query may hold personal data, so it goes in a file: give sql:NAME and --query-file.")


def join(address: str, name: str) -> str:
    return f"{address.rstrip('/')}/{name}" if name else address
