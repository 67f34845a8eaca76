"""The DAG. The flows and the Python API both run it, on each batch of records.

load -> detect -> anonymize -+-> [rewrite] -> filter -> [repair] -> [validity] -> [rate] -> score -> publish
  +---> extract (the judge) -+
  +---> screen (ids and kept cells)

With substitute, check_surrogates reads the final replacements, and [judge_surrogates] follows it.
In an audit, adopt takes the place of detect and anonymize. Score and publish pool all batches, so they come afterwards.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from leakgauge.anonymize.rewrite.step import rewrite_step
from leakgauge.anonymize.screen.step import screen_step
from leakgauge.anonymize.step import ANONYMIZE, REPAIR
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.step import DETECT
from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.audit.step import adopt_step
from leakgauge.measure.coverage.step import FILTER, build_filter, filter_fingerprint
from leakgauge.measure.judge.step import EXTRACT
from leakgauge.measure.ratings import RATE
from leakgauge.measure.surrogates.judging import JUDGE_SURROGATES
from leakgauge.measure.surrogates.step import CHECK_SURROGATES
from leakgauge.measure.validity import VALIDITY
from leakgauge.pipeline.step import Step
from leakgauge.settings import AnonymizerConfig

R = TypeVar("R")
RECORDS = "load"
RECORDS_WITH_OUTPUTS = "load with outputs"
REWRITE = rewrite_step(build_filter, filter_fingerprint)
SCREEN = screen_step(DetectionPipeline)
EVALUATION_STEPS = frozenset(step.name for step in (EXTRACT, FILTER, VALIDITY, RATE, JUDGE_SURROGATES))
"""These leave the anonymized text as it is, so `Anonymizer.evaluate` can run them again."""


@dataclass(frozen=True)
class Node:
    step: Step
    reads: tuple[str, ...] | None = None
    """The results that it waits for. By default, the records and every step before it."""


def build_dag(settings: AnonymizerConfig, audited: Output | None = None) -> Iterator[Node]:
    """The nodes of a run, each after those that it reads."""
    if audited:
        yield Node(adopt_step(audited), reads=(RECORDS_WITH_OUTPUTS,))
    else:
        yield Node(DETECT, reads=(RECORDS,))
        yield Node(ANONYMIZE, reads=(RECORDS, DETECT.name))
    yield Node(EXTRACT, reads=(RECORDS,))
    if settings.rewrites and not audited:
        yield Node(REWRITE)
    yield Node(FILTER)
    if settings.repairs:
        yield Node(REPAIR)
    if settings.compute_detection_validity:
        yield Node(VALIDITY)
    if settings.rates_rewrites:
        yield Node(RATE)
    if settings.substitutes and not audited:
        yield Node(CHECK_SURROGATES, reads=(RECORDS, (REPAIR if settings.repairs else ANONYMIZE).name))
    if settings.judge_surrogates and not audited:
        yield Node(JUDGE_SURROGATES)
    yield Node(SCREEN, reads=(RECORDS,))


def run_dag(nodes: Iterable[Node], given: Mapping[str, R], run: Callable[[Step, list[R]], R]) -> dict[str, R]:
    """The given results and those of the nodes, by name and in order.

    `run` computes a step's result from its inputs, or submits it and returns a future.
    """
    results = dict(given)
    for node in nodes:
        inputs = node.reads or [name for name in results if name != RECORDS_WITH_OUTPUTS]
        results[node.step.name] = run(node.step, [results[name] for name in inputs])
    results.pop(RECORDS_WITH_OUTPUTS, None)
    return results
