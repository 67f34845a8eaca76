"""`leakgauge mask`."""

import os
import sys
from functools import partial
from typing import Annotated

from typer import Exit, Option, echo

from leakgauge.cli import shared
from leakgauge.errors import SettingsError
from leakgauge.settings import load_settings


@shared.with_setting_flags
def mask(
    jsonl: Annotated[bool, Option("--jsonl", help="Take each line as a whole JSON record.")] = False,
    config: shared.Config = None,
    **given: object,
) -> None:
    """Anonymize standard input to standard output, line by line. A line that fails is replaced by a marker."""
    from leakgauge.formats.stream import LineStream
    from leakgauge.pipeline.lines import LineMasker
    from leakgauge.pipeline.live import LivePipeline, documents_of

    settings = load_settings(config, given)
    jsonl = jsonl or settings.whole_record
    if not jsonl and (settings.keep or settings.column_labels or settings.subject_column):
        raise SettingsError("keep, columns and subject_column name the paths of a record, so they need --jsonl.")
    pipeline = LivePipeline(settings)
    for warning in pipeline.warnings:
        echo(warning, err=True)
    pipeline.detect(documents_of(["Ready."]))  # loads the model, so that the first line need not wait for it
    stream, status = LineStream(partial(os.read, sys.stdin.fileno()), settings.encoding), shared.Status.DONE
    try:
        for batch in LineMasker(pipeline, as_json=jsonl).mask(stream.batches()):
            for failed in (one for one in batch if one.failure is not None):
                echo(f"Line {failed.line.number:,} is withheld. {failed.failure}", err=True)
                status = shared.Status.INCOMPLETE
            sys.stdout.buffer.writelines(stream.encode(one.line, one.text) for one in batch)
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python reports it again as it exits
    raise Exit(status)
