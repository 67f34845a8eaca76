"""Runs over any source, by the product's own steps without Prefect, and a small SQLite source."""

import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from leakgauge.pipeline.preflight import open_context
from leakgauge.plugins import JudgePlugin, Plugins
from leakgauge.run.delivery import Delivery, Destination
from leakgauge.run.job import Job
from leakgauge.run.opening import open_plan
from leakgauge.run.publish import publish_run
from leakgauge.settings import load_settings
from support.jobs import read_lines
from support.reviews import Judge, scored


class KilledError(BaseException):
    """No `except Exception` sees it."""


class _KilledAfterTable(Delivery):
    def prepare(self, staging, metrics):
        super().prepare(staging, metrics)
        raise KilledError


class _KilledAfterFiles(Delivery):
    def finish(self, metrics):
        self.destination.upload()
        raise KilledError


_KILLED = {"table": _KilledAfterTable, "files": _KilledAfterFiles}


@contextmanager
def planned(given, out, run_id=None, **settings):
    settings = load_settings(None, {"detector": "rules"} | settings)
    destination = Destination.of(str(out), settings.private_out)
    with open_plan(str(given), destination, settings, {}.__getitem__, run_id=run_id) as plan:
        yield plan


def due(given, out, **settings):
    """The ids that an incremental run would process. It then stops, as if it were killed."""
    with planned(given, out, incremental=True, **settings) as plan:
        return [record.id for record in plan.records()]


def run(given, out, *, killed_after=None, run_id=None, **settings):
    """`killed_after` is "table", before any file appears, or "files", before the state is committed.

    A retry has the `run_id` of its first attempt.
    """
    run_id = run_id or uuid4().hex
    with planned(given, out, run_id, **settings) as plan:
        if killed_after:
            plan = replace(plan, delivery=_KILLED[killed_after](**vars(plan.delivery)))
        plugins = Plugins(None, JudgePlugin(Judge()))
        context = open_context(plan.settings, plugins=plugins, corrections=plan.corrections)
        return publish_run(Job(plan, context, run_id, datetime.now(UTC)), [scored(plan, context)])


def night(given, out, **settings):
    return run(given, out, incremental=True, **settings)


def kinds(metrics):
    """The counts that are not 0."""
    counts = metrics["incremental"] if isinstance(metrics, dict) else metrics.incremental.to_dict()
    return {kind: count for kind, count in counts.items() if count and kind != "restarted"}


def published_ids(out):
    return [line["id"] for line in read_lines(out / "anonymized.jsonl")]


@dataclass
class Sqlite:
    path: Path

    def __call__(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            return connection.execute(statement, values).fetchall()
