"""Anonymize and evaluate in the calling process."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from leakgauge.anonymize.screen.step import PersonalCells
from leakgauge.api.conversation import Conversation
from leakgauge.api.ids import without_revealing_ids
from leakgauge.api.result import AnonymizerResult, remembered_settings
from leakgauge.errors import RecordError
from leakgauge.formats.memory import records_from
from leakgauge.llm.chat import disconnect
from leakgauge.llm.usage import summarize_usage
from leakgauge.measure.settings import EvaluateConfig
from leakgauge.model.document import Document
from leakgauge.model.outcomes import Outcome, releasing_bodies
from leakgauge.model.spans import Span
from leakgauge.pipeline.batches import in_batches
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.dag import EVALUATION_STEPS, Node, build_dag, run_steps
from leakgauge.pipeline.live import LivePipeline
from leakgauge.pipeline.preflight import check_settings, list_warnings, open_context
from leakgauge.pipeline.steps import DETECT, EXTRACT, FILTER
from leakgauge.plugins import Detector, DetectorPlugin, Judge, JudgePlugin, Plugins
from leakgauge.settings import AnonymizerConfig, validate_settings
from leakgauge.text.languages.identify import count_characters, language_shares
from leakgauge.text.wording import share

if TYPE_CHECKING:
    from pandas import DataFrame

Data: TypeAlias = "str | Path | DataFrame | Sequence[str]"
logger = logging.getLogger("leakgauge")


class Anonymizer:
    """It uses threads and no event loop, so it works inside a notebook's.

    `detector` takes the place of the one that `config` names, and `judge` that of the embedded judge.
    """

    def __init__(
        self, config: AnonymizerConfig | None = None, *, detector: Detector | None = None, judge: Judge | None = None
    ) -> None:
        self.config = config or AnonymizerConfig()
        self._plugins = Plugins(
            None if detector is None else DetectorPlugin(detector), None if judge is None else JudgePlugin(judge)
        )

    def run(self, data: Data) -> AnonymizerResult:
        """Anonymize a file, a DataFrame or a list of strings. `evaluate` then measures what leaks."""
        return self._anonymize(self._read(data))

    def preview(self, data: Data, num_records: int = 3) -> AnonymizerResult:
        """Like `run`, on the first records only."""
        return self._anonymize(islice(self._read(data), max(num_records, 0)))

    def detect(self, texts: str | Sequence[str]) -> list[list[Span]]:
        """The spans of each text. It raises if one fails, since an empty list would read as nothing to hide."""
        documents = records_from([texts] if isinstance(texts, str) else texts, AnonymizerConfig())
        result = self._process(documents, [node for node in build_dag(self.config) if node.step is DETECT])
        for failed in result.failed_records:
            raise RecordError(f"Text {failed.row} failed in {failed.step}: {failed.reason}")
        return [list(outcome.entities) for outcome in result.outcomes]

    def conversation(self, state: bytes | None = None) -> Conversation:
        """Mask prompts and restore replies. `state` continues the conversation whose `dump` gave it."""
        return Conversation(self._live, state)

    def load_conversation(self, path: str | Path) -> Conversation:
        """Continue a conversation from the file that its `save` wrote."""
        return self.conversation(Path(path).expanduser().read_bytes())

    @cached_property
    def _live(self) -> LivePipeline:
        pipeline = LivePipeline(self.config, self._plugins)
        for warning in pipeline.warnings:
            logger.warning(warning)
        return pipeline

    def evaluate(self, result: AnonymizerResult, config: EvaluateConfig | None = None) -> AnonymizerResult:
        """Judge a result in the scope of the run that made it. `config` overrides how this anonymizer judges."""
        settings = validate_settings(
            AnonymizerConfig, self._judge_settings(config or EvaluateConfig()) | result.settings
        )
        check_settings(settings, anonymizing=False, plugins=self._plugins)
        nodes = [node for node in build_dag(settings) if node.step.name in EVALUATION_STEPS]
        context = open_context(settings, anonymizing=False, plugins=self._plugins)
        warnings = self._warn(settings, nodes)
        evaluated = AnonymizerResult(
            _run_in_batches(context, nodes, list(map(_before_evaluation, result.outcomes))),
            result.settings,
            {**result.usage, **summarize_usage(settings, context.tally)},
            result.warnings_by_stage | {"evaluate": warnings},
            with_validity=settings.compute_detection_validity,
        )
        _warn_of_failures(evaluated)
        metrics = evaluated.metrics
        for warning in (one for one in metrics["warnings"] if one not in chain(*evaluated.warnings_by_stage.values())):
            logger.warning(warning)
        logger.info(
            "Entity coverage %s, verified coverage %s, F1 %s; %d of %d records judged.",
            *map(share, (metrics["entity_coverage"], metrics["verified_coverage"])),
            share(metrics["scores"] and metrics["scores"]["micro"]["f1"]),
            *(metrics["records"][name] for name in ("judged", "total")),
        )
        return evaluated

    def _judge_settings(self, config: EvaluateConfig) -> dict[str, Any]:
        own = self.config.model_dump(include={*EvaluateConfig.model_fields, "cache_dir", "cache_days", "corrections"})
        given = config.model_dump(include=set(EvaluateConfig.model_fields), exclude_unset=True)
        if config.roles.entity_coverage_judge:  # or the text would go to the anonymizer's judge instead
            own |= {"judge_url": None, "judge_model": None}
        return own | given | {name: own[name] | given.get(name, {}) for name in ("models", "roles")}

    def _read(self, data: Data) -> Iterator[Document]:
        detector = self._plugins.detector
        return records_from(data, self.config, detector.labels if detector else ())

    def _anonymize(self, documents: Iterable[Document]) -> AnonymizerResult:
        """A rewrite and a repair need the judge and the filter. Any other measuring waits for `evaluate`."""
        needed = (EXTRACT, FILTER) if self.config.rewrites or self.config.repairs else ()
        nodes = [
            node for node in build_dag(self.config) if node.step.name not in EVALUATION_STEPS or node.step in needed
        ]
        result = self._process(documents, nodes)
        result.outcomes[:], id_warnings = without_revealing_ids(result.outcomes, self.config)
        cells = PersonalCells()
        characters = Counter[str]()
        for outcome in releasing_bodies(result.outcomes):
            cells.add(outcome)
            characters.update(count_characters(outcome.document.body.prose))
        warnings = [*cells.warnings(), *id_warnings, *language_shares(characters).language_warnings]
        for warning in warnings:
            logger.warning(warning)
        result.warnings_by_stage["screen"] = warnings
        _warn_of_failures(result)
        return result

    def _process(self, documents: Iterable[Document], nodes: Sequence[Node]) -> AnonymizerResult:
        settings = self.config
        check_settings(settings, plugins=self._plugins)
        context = open_context(settings, judging=any(node.step is EXTRACT for node in nodes), plugins=self._plugins)
        outcomes, warnings = list(map(Outcome.of, documents)), self._warn(settings, nodes)
        done = _run_in_batches(context, nodes, outcomes)
        usage = summarize_usage(settings, context.tally)
        return AnonymizerResult(done, remembered_settings(settings), usage, {"run": warnings})

    def _warn(self, settings: AnonymizerConfig, nodes: Sequence[Node]) -> list[str]:
        detecting, judging = (any(node.step is step for node in nodes) for step in (DETECT, EXTRACT))
        warnings = list_warnings(settings, detecting=detecting, judging=judging, plugins=self._plugins)
        for warning in warnings:
            logger.warning(warning)
        return warnings


def _run_in_batches(context: Context, nodes: Sequence[Node], outcomes: Sequence[Outcome]) -> list[Outcome]:
    if context.api_keys:  # nothing but an LLM's replies is cached
        context.cache.expire(context.settings.cache_days)
    remaining, documents = iter(outcomes), (outcome.document for outcome in outcomes)
    batches = [list(islice(remaining, len(one))) for one in in_batches(documents, context.settings.batch_size)]

    def run(batch: Sequence[Outcome]) -> list[Outcome]:
        return list(releasing_bodies(run_steps(nodes, context, batch)))

    pool = ThreadPoolExecutor(context.settings.batches_in_flight)
    try:
        return list(chain.from_iterable(pool.map(run, batches) if len(batches) > 1 else map(run, batches)))
    finally:
        disconnect(context.run_id)
        pool.shutdown(wait=False, cancel_futures=True)


def _before_evaluation(outcome: Outcome) -> Outcome:
    """Without the results and the failures of the steps that `evaluate` runs again."""
    if surrogates := outcome.surrogates:
        failure = surrogates.failure if surrogates.failure and surrogates.failure[0] not in EVALUATION_STEPS else None
        surrogates = replace(surrogates, verdicts=None, failure=failure)
    failures = tuple(one for one in outcome.failures if one.step not in EVALUATION_STEPS)
    return replace(
        outcome,
        judgement=None,
        coverage=None,
        damage=None,
        objections=None,
        ratings=None,
        surrogates=surrogates,
        failures=failures,
    )


def _warn_of_failures(result: AnonymizerResult) -> None:
    if result.failed_records:
        logger.warning("%d failures; result.failed_records has the reasons.", len(result.failed_records))
