"""`leakgauge review`."""

import secrets
import shlex
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from leakgauge.cli.shared import Status
from leakgauge.errors import SettingsError
from leakgauge.text.wording import counted, printable

if TYPE_CHECKING:
    from leakgauge.review.folder import ReviewedRun

_SAMPLE_SIZE = 150


def review(
    run: Annotated[Path, typer.Argument(help="The output folder of a run or an audit.")],
    export: Annotated[
        Path | None, typer.Option(help="Write a sample of passages as JSON Lines, to review elsewhere.", metavar="FILE")
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(
            "-n",
            help=f"How many passages to add. By default the page picks a number, and an export has {_SAMPLE_SIZE}.",
            min=1,
            metavar="N",
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="A seed that makes the export repeatable.", min=0, metavar="S")
    ] = None,
    decided: Annotated[
        Path | None, typer.Option("--import", help="Read an exported sample with your decisions in it.", metavar="FILE")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Rewrite the anonymized file with the corrections.")] = False,
    mask_linkable: Annotated[
        bool,
        typer.Option("--mask-linkable", help="Do as --apply does, and also mask the words in private/linkage.jsonl."),
    ] = False,
    config: Annotated[
        Path | None,
        typer.Option(
            help="The run's settings file, for --apply, if the run did not store its settings.", metavar="FILE"
        ),
    ] = None,
    port: Annotated[int, typer.Option(help="The review page's port. 0 picks a free one.", min=0, max=65535)] = 0,
    browser: Annotated[bool, typer.Option(help="Open the review page in a browser, if run from a terminal.")] = True,
) -> None:
    """Review passages of a run yourself, to measure what still leaks and to correct it."""
    from leakgauge.review.apply import apply_corrections
    from leakgauge.review.exchange import import_sample
    from leakgauge.review.folder import ReviewedRun
    from leakgauge.review.linkable import mask_linkable_words
    from leakgauge.review.publishing import publish_measurement

    if export and mask_linkable:
        raise SettingsError("--export does not go with --mask-linkable.")
    apply = apply or mask_linkable
    if export and (decided or apply):
        raise SettingsError("--export goes with neither --import nor --apply.")
    if not export and seed is not None:
        raise SettingsError("--seed goes with --export.")
    if size and (decided or apply):
        raise SettingsError("-n goes with the page or with --export.")
    opened = ReviewedRun(run)
    if export:
        _export(opened, export, size or _SAMPLE_SIZE, secrets.randbits(31) if seed is None else seed)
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
            _serve(opened, config, size, port, browser=browser and sys.stdout.isatty())
    finally:
        outcome = publish_measurement(opened)
    _say(outcome)
    _say_what_is_left(opened)
    awaits_a_run = "max_linkage" if mask_linkable else None  # only the next run can tell what the masks did for it
    if any(verdict.gate != awaits_a_run for verdict in opened.metrics.gates.failed_verdicts):
        raise typer.Exit(Status.GATE_FAILED)


def _export(run: "ReviewedRun", path: Path, size: int, seed: int) -> None:
    from leakgauge.review.exchange import export_sample
    from leakgauge.review.measurement import Measurement
    from leakgauge.review.sitting import what_the_gate_needs

    if needs := what_the_gate_needs(Measurement(run)):
        _say(needs)
    count = export_sample(run, path.expanduser(), size, seed)
    _say(f"{path} holds {counted(count, 'passage')} of original text, and only you can read it.")


def _say_what_is_left(run: "ReviewedRun") -> None:
    from leakgauge.review.measurement import Measurement
    from leakgauge.review.sitting import describe_plan, describe_unmet, standing, unwritten_marks

    measurement = Measurement(run)
    if measurement.planned:
        _say(f"{describe_plan(run, measurement, None)} Start the review again to read on.")
    elif measurement.read and (floor := standing(run, measurement)) and floor.tone != "caution":
        _say(floor.sentence)
    for verdict in run.metrics.gates.failed_verdicts:
        _say(describe_unmet(verdict))
    if unwritten := unwritten_marks(run):
        command = shlex.join(["leakgauge", "review", str(run.folder), "--apply"])
        _say(f"The anonymized file still lacks {counted(unwritten, 'correction')}. To write them, run: {command}")


def _serve(run: "ReviewedRun", config: Path | None, size: int | None, port: int, *, browser: bool) -> None:
    from leakgauge.review.measurement import Measurement
    from leakgauge.review.server import ReviewServer
    from leakgauge.review.session import Session
    from leakgauge.review.sitting import describe_plan
    from leakgauge.storage.scratch import exit_on_stop_signals

    server = ReviewServer(Session(run, config, size), port)
    plan = describe_plan(run, Measurement(run), size)
    with server, suppress(KeyboardInterrupt, SystemExit), exit_on_stop_signals():
        _say(f"The page is at {server.url}\nWhoever has this address can read the originals. Ctrl-C stops.\n{plan}")
        if browser:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever()


def _say(text: str) -> None:
    typer.echo(printable(text))
