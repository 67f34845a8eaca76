"""A run's folder, made by the product's own steps without Prefect, and a reviewer who knows what to look for."""

import re
from datetime import UTC, datetime
from uuid import uuid4

from leakgauge import Candidate
from leakgauge.measure.figures.counting import count_outcomes
from leakgauge.measure.groups import measure_groups
from leakgauge.measure.linkage.step import link_people
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.dag import build_dag, run_steps
from leakgauge.pipeline.preflight import open_context
from leakgauge.pipeline.step import join
from leakgauge.pipeline.steps import map_labels
from leakgauge.plugins import JudgePlugin, Plugins
from leakgauge.run.job import Job, plan_run
from leakgauge.run.publish import ScoredOutput, publish_run
from leakgauge.settings import load_settings
from support.jobs import read_lines, write_records

NAME, FALSE_ALARM, FLAGGED = "Zorvath", "help@example.org", "Kestrel"
TEXTS = [
    f"{NAME} asked that we write to {FALSE_ALARM} about the invoice.",
    f"We met {NAME} again, and nora@example.org took the notes.",
    f"The {FLAGGED} printer is out of paper, so tell {FALSE_ALARM} soon.",
    "Nothing personal stands in this line.",
]


class Judge:
    """It misses the name, and flags a word that is none."""

    version = "1"

    def find(self, texts):
        return [[Candidate(FLAGGED, "person", "it looks like a name")] * (FLAGGED in text) for text in texts]


def scored(plan, context, audited=None):
    outcomes, settings = [], plan.settings
    for parts in plan.batches():
        batch, with_outputs = (list(map(Outcome.of, documents)) for documents in (parts[0], parts[-1]))
        first, *others = build_dag(settings, audited)
        outcomes += run_steps(others, context, join(batch, first.step.run(context, with_outputs)))
    mapping = map_labels(settings, outcomes)
    counts = count_outcomes(outcomes, mapping, settings.scope)
    risks = link_people(outcomes, is_audit=bool(audited)), measure_groups(outcomes, settings)
    return ScoredOutput(audited.name if audited else "", outcomes, [counts], mapping, *risks)


def publish(source, out, audited=(), **settings):
    """`source` is a path, or texts and records. `audited` names the columns that hold another tool's output."""
    if isinstance(source, list):
        source = write_records(out.with_name("data.jsonl"), source)
    settings = load_settings(None, {"detector": "rules"} | settings)
    plan = plan_run(source, out, settings, (audited, []) if audited else None)
    context = open_context(settings, auditing=bool(audited), plugins=Plugins(None, JudgePlugin(Judge())))
    job = Job(plan, context, uuid4().hex, datetime.now(UTC))
    outputs = [scored(plan, context, output) for output in plan.outputs or [None]]
    publish_run(job, outputs)
    return out


def marks(line, value, label="person", **fields):
    starts = (line["start"] + match.start() for match in re.finditer(re.escape(value), line["text"]))
    return [{"start": start, "end": start + len(value), "label": label, **fields} for start in starts]


def exported(command, run, *options):
    is_ranked = run.with_name("metrics.json").exists()
    path = (run.parent if is_ranked else run).with_name("sample.jsonl")
    assert command("review", run, "--export", path, *options).status == 0
    return read_lines(path)


def imported(command, run, lines, *options):
    return command("review", run, "--import", write_records(run.with_name("decided.jsonl"), lines), *options)


def decided(lines):
    """The name leaks, and the address beside it is harmless, as is the flagged word."""
    return [
        line
        | {
            "leaks": marks(line, NAME),
            "harmless": [*marks(line, FALSE_ALARM) * (NAME in line["text"]), *marks(line, FLAGGED)],
        }
        for line in lines
    ]


def review(command, run, *options):
    return imported(command, run, decided(exported(command, run)), *options)
