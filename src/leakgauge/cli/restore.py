"""`leakgauge restore`."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from leakgauge.cli import shared

_ROWS_SHOWN = 10


@shared.with_setting_flags
def restore(
    file: Annotated[Path, typer.Argument(help="The anonymized file or folder of a run with --strategy encrypt.")],
    out: Annotated[Path, typer.Option(help="Where to write the copy, which has the same format.")],
    **given: object,
) -> None:
    """Decrypt the output of --strategy encrypt, with LEAKGAUGE_KEY or else the key in LEAKGAUGE_HOME."""
    from leakgauge.formats.restore import restore_file
    from leakgauge.formats.settings import InputSettings
    from leakgauge.settings import validate_settings
    from leakgauge.storage.key import load_key

    reading = validate_settings(InputSettings, given)
    result = restore_file(file.expanduser(), out.expanduser(), load_key(create=False), reading.delimiter)
    typer.echo(f"Values restored: {result.restored:,}. {out} holds personal data, and only you can read it.")
    rows_by_reason: dict[str, list[int]] = defaultdict(list)
    for row, reason in result.failures.items():
        rows_by_reason[reason].append(row)
    for reason, rows in rows_by_reason.items():
        more = f" and {len(rows) - _ROWS_SHOWN:,} more" if len(rows) > _ROWS_SHOWN else ""
        typer.echo(f"Left encrypted in row {', '.join(map(str, rows[:_ROWS_SHOWN]))}{more}. {reason}", err=True)
    if result.failures:
        raise typer.Exit(shared.Status.INCOMPLETE)
