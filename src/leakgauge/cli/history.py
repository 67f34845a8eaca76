"""The `history` and `compare` commands."""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from leakgauge.errors import GateError, InputError
from leakgauge.text.wording import percent, percent_range

if TYPE_CHECKING:
    from leakgauge.measure.history.comparison import Change
    from leakgauge.measure.history.store import RunHeadline

_AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
_SHORT_ID = 8


def history(
    series: Annotated[str | None, typer.Option(help="Show only this series.")] = None,
    last: Annotated[int, typer.Option(min=1, help="How many of the latest runs to show.")] = 30,
    as_json: _AsJson = False,
) -> None:
    """List earlier runs with their figures, oldest first."""
    from leakgauge.measure.history import trend
    from leakgauge.report.terminal import print_rows

    runs = trend(series)
    if as_json:
        typer.echo(json.dumps([run.to_dict() for run in runs[-last:]], indent=2))
    elif runs:
        ids = [run.id for run in runs]
        with_k = any(run.k for run in runs[-last:])
        rows = [_run_row(run, ids, with_k=with_k) for run in runs[-last:]]
        print_rows(f"The last {len(rows)} of {len(runs)} runs", rows)
    else:
        typer.echo("The history has no run of that series." if series else "The history has no runs yet.")


def compare(
    a: Annotated[str, typer.Argument(help="The baseline run: its folder, its id or the start of its id.")],
    b: Annotated[str, typer.Argument(help="The run to compare with the baseline.")],
    as_json: _AsJson = False,
) -> None:
    """Compare two runs label by label. Exit with 1 if B is worse than A, or with 2 if they cannot be compared."""
    from leakgauge.measure import history as runs
    from leakgauge.measure.history.comparison import UPGRADE
    from leakgauge.report.terminal import print_rows

    comparison = runs.compare(a, b)
    if as_json:
        typer.echo(json.dumps(comparison.to_dict(), indent=2))
    else:
        data = "the same data (paired)" if comparison.paired else "other data (unpaired)"
        print_rows(f"Changes on {data}, with 95% intervals", [_change_row(one) for one in comparison.changes])
    if comparison.declined:
        raise InputError(f"Not compared: {comparison.declined}.")
    if comparison.across_upgrade:
        typer.echo(f"Coverage is left out, because {UPGRADE}.", err=as_json)
    if worse := sorted({one.label or "overall" for one in comparison.regressions}):
        raise GateError(f"Worse than the baseline: {', '.join(worse)}.")
    typer.echo("No label is worse than in the baseline.", err=as_json)


def _run_row(run: "RunHeadline", ids: list[str], *, with_k: bool) -> dict[str, object]:
    short = run.id[:_SHORT_ID]
    hidden, interval = run.estimate.hidden, run.estimate.interval
    return {
        "id": short if sum(one.startswith(short) for one in ids) == 1 else run.id,
        "started": f"{datetime.fromisoformat(run.started_at).astimezone():%Y-%m-%d %H:%M}",
        "series": run.series,
        "records": run.records,
        "estimate": f"{percent(hidden)} ({percent_range(interval)})" if hidden is not None and interval else None,
        "verified": run.verified_coverage,
        "F1": run.f1,
        **(run.model_extra or {}),
        **({"k": run.k} if with_k else {}),
        "gates": "not settled" if run.is_open else {True: "passed", False: "failed", None: "none"}[run.passed],
    }


def _change_row(change: "Change") -> dict[str, object]:
    return {
        "label": change.label or "(all)",
        "figure": change.figure.replace("_", " "),
        "A": change.before,
        "B": change.after,
        "change": "{:+.3f} to {:+.3f}".format(*change.interval) if change.interval else "",
        "verdict": "worse" if change.regressed else "",
    }
