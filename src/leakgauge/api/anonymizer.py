"""Anonymize and evaluate in the calling process."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from leakgauge.anonymize.screen.kept_cells import PersonalCells
from leakgauge.api.ids import without_revealing_ids
from leakgauge.api.result import AnonymizerResult, ResultsByStep, remembered_settings
from leakgauge.detect.step import DETECT
from leakgauge.errors import RecordError
from leakgauge.formats.memory import records_from
from leakgauge.llm.connections import disconnect
from leakgauge.llm.usage import summarize_usage
from leakgauge.measure.coverage.step import FILTER
from leakgauge.measure.figures.coverage import RecordCounts
from leakgauge.measure.judge.step import EXTRACT
from leakgauge.measure.settings import EvaluateConfig
from leakgauge.model.document import Document
from leakgauge.model.json_body import without_syntax
from leakgauge.model.spans import Span
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.dag import EVALUATION_STEPS, RECORDS, Node, build_dag, run_dag
from leakgauge.pipeline.load import in_batches, to_batch
from leakgauge.pipeline.preflight import check_settings, list_warnings, open_context
from leakgauge.pipeline.retrying import run_with_retries
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.step import Step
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
        return self._anonymize(records_from(data, self.config))

    def preview(self, data: Data, num_records: int = 3) -> AnonymizerResult:
        """Like `run`, on the first records only."""
        return self._anonymize(islice(records_from(data, self.config), max(num_records, 0)))

    def detect(self, texts: str | Sequence[str]) -> list[list[Span]]:
        """The spans of each text. It raises if one fails, since an empty list would read as nothing to hide."""
        documents = records_from([texts] if isinstance(texts, str) else texts, AnonymizerConfig())
        result = self._process(documents, [node for node in build_dag(self.config) if node.step is DETECT])
        for failed in result.failed_records:
            raise RecordError(f"Text {failed.row} failed in {failed.step}: {failed.reason}")
        return [list(outcome.entities) for outcome in result.outcomes]

    def evaluate(self, result: AnonymizerResult, config: EvaluateConfig | None = None) -> AnonymizerResult:
        """Judge a result in the scope of the run that made it. `config` overrides how this anonymizer judges."""
        settings = validate_settings(
            AnonymizerConfig, self._judge_settings(config or EvaluateConfig()) | result.settings
        )
        check_settings(settings, anonymizing=False, plugins=self._plugins)
        nodes = [node for node in build_dag(settings) if node.step.name in EVALUATION_STEPS]
        batches = [
            {name: part for name, part in parts.items() if name not in EVALUATION_STEPS} for parts in result.batches
        ]
        context = open_context(settings, anonymizing=False, plugins=self._plugins)
        evaluated = self._run_nodes(context, batches, nodes, result)
        metrics = evaluated.metrics
        for warning in RecordCounts(**metrics["records"]).warnings:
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

    def _anonymize(self, documents: Iterable[Document]) -> AnonymizerResult:
        """A rewrite and a repair need the judge and the filter. Any other measuring waits for `evaluate`."""
        needed = (EXTRACT, FILTER) if self.config.rewrites or self.config.repairs else ()
        nodes = [
            node for node in build_dag(self.config) if node.step.name not in EVALUATION_STEPS or node.step in needed
        ]
        result, id_warnings = without_revealing_ids(self._process(documents, nodes), self.config)
        cells = PersonalCells()
        characters = Counter[str]()
        for outcome in result.outcomes:
            cells.add(outcome)
            characters.update(count_characters(without_syntax(outcome.document.text)))
        warnings = result.warnings_by_stage["screen"] = [
            *cells.warnings(),
            *id_warnings,
            *language_shares(characters).language_warnings,
        ]
        for warning in warnings:
            logger.warning(warning)
        return result

    def _process(self, documents: Iterable[Document], nodes: Sequence[Node]) -> AnonymizerResult:
        check_settings(self.config, plugins=self._plugins)
        context = open_context(self.config, judging=any(node.step is EXTRACT for node in nodes), plugins=self._plugins)
        batches = [{RECORDS: to_batch(batch)} for batch in in_batches(documents, self.config.batch_size)]
        return self._run_nodes(context, batches, nodes, AnonymizerResult([], remembered_settings(self.config)))

    def _run_nodes(
        self, context: Context, batches: Sequence[ResultsByStep], nodes: Sequence[Node], before: AnonymizerResult
    ) -> AnonymizerResult:
        def run_step(step: Step, inputs: list[Batch]) -> Batch:
            return run_with_retries(step, context, Batch.join(inputs))

        detecting, judging = (any(node.step is step for node in nodes) for step in (DETECT, EXTRACT))
        warnings = list_warnings(context.settings, detecting=detecting, judging=judging, plugins=self._plugins)
        for warning in warnings:
            logger.warning(warning)
        pool = ThreadPoolExecutor(context.settings.batches_in_flight)
        try:
            done = list(pool.map(lambda parts: run_dag(nodes, parts, run_step), batches))
        finally:
            disconnect(context)
            pool.shutdown(wait=False, cancel_futures=True)
        usage = {**before.usage, **summarize_usage(context.settings, context.tally)}
        by_stage = before.warnings_by_stage | {"run" if detecting else "evaluate": warnings}
        result = AnonymizerResult(done, before.settings, usage, by_stage)
        if result.failed_records:
            logger.warning("%d failures; result.failed_records has the reasons.", len(result.failed_records))
        return result
