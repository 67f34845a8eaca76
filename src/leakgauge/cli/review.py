"""`leakgauge review`."""

import secrets
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from leakgauge.cli.shared import Status
from leakgauge.errors import SettingsError
from leakgauge.text.wording import printable

if TYPE_CHECKING:
    from leakgauge.review.folder import ReviewedRun

_SAMPLE_SIZE = 150


def review(
    run: Annotated[Path, typer.Argument(help="The output folder of a run or an audit.")],
    export: Annotated[Path | None, typer.Option(help="Write a sample as JSON Lines.", metavar="FILE")] = None,
    size: Annotated[
        int | None, typer.Option("-n", help=f"The passages to export; {_SAMPLE_SIZE} by default.", min=1, metavar="N")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Makes the export repeatable.", min=0, metavar="S")] = None,
    decided: Annotated[
        Path | None, typer.Option("--import", help="Read an exported sample back, decided.", metavar="FILE")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Rewrite the anonymized file with the corrections.")] = False,
    mask_linkable: Annotated[
        bool, typer.Option("--mask-linkable", help="Mask the words in private/linkage.jsonl too, and apply.")
    ] = False,
    config: Annotated[
        Path | None, typer.Option(help="The settings to apply with, if the run did not store them.", metavar="FILE")
    ] = None,
    port: Annotated[int, typer.Option(help="The page's port; any free one by default.", min=0, max=65535)] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, when started from a terminal.")] = True,
) -> None:
    """Read passages of a run, to measure what still leaks and to correct it."""
    from leakgauge.review.apply import apply_corrections
    from leakgauge.review.exchange import export_sample, import_sample
    from leakgauge.review.folder import ReviewedRun
    from leakgauge.review.linkable import mask_linkable_words
    from leakgauge.review.publishing import publish_measurement
    from leakgauge.text.wording import counted

    if export and mask_linkable:
        raise SettingsError("--export does not go with --mask-linkable.")
    apply = apply or mask_linkable
    if export and (decided or apply):
        raise SettingsError("--export goes with neither --import nor --apply.")
    if not export and (size, seed) != (None, None):
        raise SettingsError("-n and --seed go with --export.")
    opened = ReviewedRun(run)
    if export:
        count = export_sample(
            opened, export.expanduser(), size or _SAMPLE_SIZE, secrets.randbits(31) if seed is None else seed
        )
        _say(f"{export} holds {counted(count, 'passage')} of original text, and only you can read it.")
        return
    try:
        if decided:
            imported = import_sample(opened, decided.expanduser())
            _say(f"{counted(imported.decided, 'passage')} decided, and {imported.unread:,} unread.")
        if mask_linkable:
            words = counted(mask_linkable_words(opened), "word")
            _say(f"The corrections now mask {words}. Run again with --corrections to measure the linkage that is left.")
        if apply:
            _say(str(changes := apply_corrections(opened, config)))
            if changes.corrected or changes.withheld:
                _say("If the run also went to a table or an address, run again with --corrections to correct it there.")
        if not (decided or apply):
            _serve(opened, config, port, browser=browser and sys.stdout.isatty())
    finally:
        outcome = publish_measurement(opened)
    _say(outcome)
    for verdict in opened.metrics.gates.failed_verdicts:
        _say(f"The gate {verdict.gate} fails. {verdict.detail}")
    if opened.metrics.gates.failed and (decided or not apply):  # applying alone measures nothing
        raise typer.Exit(Status.GATE_FAILED)


def _serve(run: "ReviewedRun", config: Path | None, port: int, *, browser: bool) -> None:
    from leakgauge.review.server import ReviewServer
    from leakgauge.review.session import Session
    from leakgauge.storage.scratch import exit_on_stop_signals

    server = ReviewServer(Session(run, config), port)
    with server, suppress(KeyboardInterrupt, SystemExit), exit_on_stop_signals():
        _say(f"The page is at {server.url}\nWhoever has this address can read the originals. Ctrl-C stops.")
        if browser:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever()


def _say(text: str) -> None:
    typer.echo(printable(text))
