"""Runs over any source, by the product's own steps without Prefect, and a small SQLite source."""

import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from uuid import uuid4

from leakgauge.pipeline.preflight import open_context
from leakgauge.plugins import JudgePlugin, Plugins
from leakgauge.run.delivery import Destination
from leakgauge.run.job import Job
from leakgauge.run.opening import open_plan
from leakgauge.run.provenance import describe_run, describe_work
from leakgauge.run.publish import RunToPublish, publish_run
from leakgauge.settings import load_settings
from support.jobs import read_lines
from support.reviews import Judge, scored


class KilledError(BaseException):
    """No `except Exception` sees it."""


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
        settings, delivery = plan.settings, plan.delivery
        context = open_context(settings, plugins=Plugins(None, JudgePlugin(Judge())), corrections=plan.corrections)
        job = Job(plan, context, run_id, datetime.now(UTC))

        def prepare(folder, metrics):
            delivery.prepare(folder, metrics)
            if killed_after == "table":
                raise KilledError

        def finish(metrics):
            if killed_after == "files":
                delivery.destination.upload()
                raise KilledError
            delivery.finish(metrics)

        output = scored(plan, context)
        shared = (delivery.destination.folder, plan.files, plan.source.layout, settings, partial(describe_run, job))
        work = describe_work(context, context.tally)
        return publish_run(RunToPublish(*shared, work, context.key, prepare=prepare, finish=finish), [output])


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
