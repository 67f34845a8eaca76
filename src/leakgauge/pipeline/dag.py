"""The DAG. The flows and the Python API both run it, on each batch of records.

load -> detect -> anonymize -+-> [rewrite] -> filter -> [repair] -> damage -> [validity] -> [rate] -> score -> publish
  +---> extract (the judge) -+
  +---> screen (ids and kept cells)

With substitute, check_surrogates reads the final replacements, and [judge_surrogates] follows it.
In an audit, adopt takes the place of detect and anonymize. Score, linkage and publish read all batches, so they
come afterwards.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from leakgauge.measure.audit.outputs import Output
from leakgauge.model.outcomes import Outcome, Result
from leakgauge.pipeline import steps
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.step import Step, join
from leakgauge.settings import AnonymizerConfig

R = TypeVar("R")
RECORDS = "load"
RECORDS_WITH_OUTPUTS = "load with outputs"
EVALUATION_STEPS = frozenset(
    step.name
    for step in (steps.EXTRACT, steps.FILTER, steps.DAMAGE, steps.VALIDITY, steps.RATE, steps.JUDGE_SURROGATES)
)
"""These leave the anonymized text as it is, so `Anonymizer.evaluate` can run them again."""


@dataclass(frozen=True)
class Node:
    step: Step[Result]
    reads: tuple[str, ...] | None = None
    """The results that it waits for. By default, the records and every step before it."""


def build_dag(settings: AnonymizerConfig, audited: Output | None = None) -> Iterator[Node]:
    """The nodes of a run, each after those that it reads."""
    if audited:
        yield Node(steps.adopt_step(audited), reads=(RECORDS_WITH_OUTPUTS,))
    else:
        yield Node(steps.DETECT, reads=(RECORDS,))
        yield Node(steps.ANONYMIZE, reads=(RECORDS, steps.DETECT.name))
    yield Node(steps.EXTRACT, reads=(RECORDS,))
    if settings.rewrites and not audited:
        yield Node(steps.REWRITE)
    yield Node(steps.FILTER)
    if settings.repairs:
        yield Node(steps.REPAIR)
    yield Node(steps.DAMAGE)
    if settings.compute_detection_validity:
        yield Node(steps.VALIDITY)
    if settings.rates_rewrites:
        yield Node(steps.RATE)
    if settings.substitutes and not audited:
        yield Node(
            steps.CHECK_SURROGATES, reads=(RECORDS, (steps.REPAIR if settings.repairs else steps.ANONYMIZE).name)
        )
    if settings.judge_surrogates and not audited:
        yield Node(steps.JUDGE_SURROGATES)
    yield Node(steps.SCREEN, reads=(RECORDS,))


def submit_dag(
    nodes: Iterable[Node], given: Mapping[str, R], submit: Callable[[Step[Result], list[R]], R]
) -> dict[str, R]:
    """The given results and the nodes' futures, by name and in order. `submit` takes a step and its inputs."""
    results = dict(given)
    for node in nodes:
        inputs = node.reads or [name for name in results if name != RECORDS_WITH_OUTPUTS]
        results[node.step.name] = submit(node.step, [results[name] for name in inputs])
    results.pop(RECORDS_WITH_OUTPUTS, None)
    return results


def run_steps(nodes: Iterable[Node], context: Context, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    """One after another, in the calling thread."""
    for node in nodes:
        outcomes = join(outcomes, node.step.run_with_retries(context, outcomes))
    return outcomes
