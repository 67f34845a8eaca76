"""Each step, as the function of its folder with the run's settings and models handed in.

A fingerprint holds all that its step is handed, since cached results are found by it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar, cast

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.rewrite import Rewriter, rewrite
from leakgauge.anonymize.screen.step import screen
from leakgauge.anonymize.step import Replace, anonymize, asks_for_surrogates, by_strategies, repair
from leakgauge.anonymize.strategies import Rewrite
from leakgauge.detect.allow import AllowList
from leakgauge.detect.custom import CustomRules
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.settings import DetectorSettings
from leakgauge.detect.step import Detectors
from leakgauge.errors import attempt
from leakgauge.llm.chat import Chat
from leakgauge.llm.lister import ListerPrompt, LlmLister
from leakgauge.llm.settings import Role
from leakgauge.measure.audit.outputs import Output
from leakgauge.measure.audit.step import adopt
from leakgauge.measure.calibration import bundled_calibration
from leakgauge.measure.damage import Wishes, can_be_weighed, damage_calibration, weigh_masks
from leakgauge.measure.filter.step import LeakFilter
from leakgauge.measure.judge.step import Judges
from leakgauge.measure.opinions import check_validity, judge_surrogates, rate
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.measure.surrogates.step import check_surrogates
from leakgauge.model.document import Anonymized
from leakgauge.model.outcomes import (
    LLM_STEP,
    RULES_STEP,
    Adoption,
    Coverage,
    Damage,
    Detection,
    Judgement,
    Objections,
    Outcome,
    Ratings,
    Result,
    Screening,
    Surrogates,
)
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.step import Step
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.key import key_fingerprint
from leakgauge.text.dates import last_year_of_top_age
from leakgauge.text.exemptions import scope_fingerprint

R = TypeVar("R", bound=Result)


def _each(outcomes: Sequence[Outcome], work: Callable[[Outcome], R], chat: Chat | None = None) -> list[R | Exception]:
    return chat.for_each_record(outcomes, work) if chat else [attempt(work, outcome) for outcome in outcomes]


def _is_readable(outcome: Outcome) -> bool:
    return outcome.document.error is None


def _detect(context: Context, outcomes: Sequence[Outcome]) -> list[Detection | Exception]:
    settings, llm = context.settings, None
    if settings.roles.entity_detector:
        prompt = ListerPrompt(settings.scope, settings.data_summary, strict=False)
        llm = LlmLister(context.chat("entity_detector"), prompt, settings.label_aliases)
    detectors = Detectors(settings, DetectionPipeline(settings, context.detector_plugin), llm, context.corrections)
    return detectors.detect([outcome.document for outcome in outcomes])


def _detect_fingerprint(context: Context) -> object:
    settings, llm = context.settings, context.model_identity("entity_detector")
    own = settings.model_dump(mode="json", include=set(DetectorSettings.model_fields))
    detector = DetectionPipeline(settings, context.detector_plugin).identity
    corrections = context.corrections.fingerprint()
    return [own, scope_fingerprint(settings.scope), detector, llm and [llm, settings.data_summary], corrections]


DETECT = Step("detect", Detection, _is_readable, _detect_fingerprint, _detect)


def _replacing(
    context: Context, outcomes: Sequence[Outcome], work: Callable[[Outcome, Replace], R]
) -> list[R | Exception]:
    chat = context.chat("surrogate_writer") if asks_for_surrogates(context.settings) else None
    replace_spans = by_strategies(context.settings, context.key, chat)
    return _each(outcomes, lambda outcome: work(outcome, replace_spans), chat)


def _replacing_fingerprint(context: Context) -> object:
    settings = context.settings
    return [
        [one.model_dump(mode="json") for one in settings.replace_strategies],
        list(settings.label_strategies),
        list(settings.column_strategies),
        settings.label_aliases,
        settings.generalizes and last_year_of_top_age(),
        context.key and key_fingerprint(context.key),
        asks_for_surrogates(settings) and context.model_identity("surrogate_writer"),
    ]


def _anonymize(context: Context, outcomes: Sequence[Outcome]) -> list[Anonymized | Exception]:
    return _replacing(context, outcomes, anonymize)


def _repair(context: Context, outcomes: Sequence[Outcome]) -> list[Anonymized | Exception]:
    return _replacing(context, outcomes, partial(repair, scope=context.settings.scope))


def _repair_fingerprint(context: Context) -> object:
    return [_replacing_fingerprint(context), scope_fingerprint(context.settings.scope)]


ANONYMIZE = Step("anonymize", Anonymized, lambda one: one.detection, _replacing_fingerprint, _anonymize)
REPAIR = Step("repair", Anonymized, lambda one: one.anonymized, _repair_fingerprint, _repair)


def adopt_step(output: Output) -> Step[Adoption]:
    def compute(context: Context, outcomes: Sequence[Outcome]) -> list[Adoption | Exception]:
        settings = context.settings
        return _replacing(
            context, outcomes, partial(adopt, output=output, settings=settings, as_rewrite=settings.rewrites)
        )

    def fingerprint(context: Context) -> object:
        scope, rewrites = scope_fingerprint(context.settings.scope), context.settings.rewrites
        return [output.field, bool(output.column), rewrites, _replacing_fingerprint(context), scope]

    return Step("adopt", Adoption, _is_readable, fingerprint, compute)


def _judge_prompt(settings: AnonymizerConfig) -> ListerPrompt:
    return ListerPrompt(settings.scope, settings.data_summary, settings.strict)


def _extract(context: Context, outcomes: Sequence[Outcome]) -> list[Judgement | Exception]:
    settings, llm = context.settings, None
    if settings.judges_by_llm:
        llm = LlmLister(context.chat("entity_coverage_judge"), _judge_prompt(settings), settings.label_aliases)
    judges = Judges(settings, context.local_judge, context.bundled_judge, llm, settings.judge_sample, context.auditing)
    return judges.extract([outcome.document for outcome in outcomes])


def judge_identity(context: Context) -> object:
    """What baselines know the run's judges by."""
    identity = dict(context.local_judge.identity) if context.local_judge else {}
    if context.settings.judges_by_llm:
        instructions = _judge_prompt(context.settings).instructions()
        identity["llm"] = [context.model_identity("entity_coverage_judge"), instructions]
    return identity


def _extract_fingerprint(context: Context) -> object:
    settings = context.settings
    judges = [judge_identity(context), context.bundled_judge and context.bundled_judge.identity]
    return [judges, scope_fingerprint(settings.scope), settings.label_aliases, settings.judge_sample]


EXTRACT = Step("extract", Judgement, _is_readable, _extract_fingerprint, _extract)


def leak_filter(context: Context) -> LeakFilter:
    settings, bundled = context.settings, context.bundled_judge
    return LeakFilter(
        settings.scope,
        AllowList(settings.allow),
        settings.matching,
        context.corrections,
        settings.generalizes,
        settings.reveals_values,
        by_bundled_judge=bool(bundled and bundled.lists_leaks) and not settings.judges_by_llm,
    )


def _filter_fingerprint(context: Context) -> object:
    one, settings = leak_filter(context), context.settings
    finding = [
        one.matching,
        settings.model_dump(mode="json", include={"allow"}),
        one.generalizes,
        scope_fingerprint(one.scope),
        one.corrections.fingerprint(),
    ]
    return [finding, bundled_calibration().model_dump(), one.by_bundled_judge, one.reveals_values]


def _filter(context: Context, outcomes: Sequence[Outcome]) -> list[Coverage | Exception]:
    return _each(outcomes, leak_filter(context).filter)


FILTER = Step(
    "filter", Coverage, lambda one: one.anonymized and one.candidates is not None, _filter_fingerprint, _filter
)


def _damage(context: Context, outcomes: Sequence[Outcome]) -> list[Damage | Exception]:
    wishes = Wishes(CustomRules(context.settings), AllowList(context.settings.allow), context.corrections)
    return _each(outcomes, lambda outcome: weigh_masks(outcome, wishes))


def _damage_fingerprint(context: Context) -> object:
    wishes = context.settings.model_dump(mode="json", include={"allow", "deny", "patterns"})
    return [damage_calibration().model_dump(), wishes, context.corrections.fingerprint()]


DAMAGE = Step("damage", Damage, can_be_weighed, _damage_fingerprint, _damage)


def _rewrite(context: Context, outcomes: Sequence[Outcome]) -> list[Anonymized | Exception]:
    settings, strategy, chat = context.settings, cast(Rewrite, context.settings.strategy), context.chat("rewriter")
    rewriter = Rewriter(chat, strategy, settings.data_summary, strict=settings.strict, policy=settings.policy)
    find_leaks = leak_filter(context).find_leaks
    return _each(outcomes, lambda outcome: rewrite(outcome, rewriter, find_leaks, strategy.max_repairs), chat)


def _rewrite_fingerprint(context: Context) -> object:
    own = context.settings.model_dump(mode="json", include={"strategy", "data_summary", "strict_entity_protection"})
    return [own, context.model_identity("rewriter"), _filter_fingerprint(context)]


REWRITE = Step("rewrite", Anonymized, lambda one: one.anonymized, _rewrite_fingerprint, _rewrite)


def _screen(context: Context, outcomes: Sequence[Outcome]) -> list[Screening]:
    return screen([outcome.document for outcome in outcomes], context.settings)


def _screen_fingerprint(context: Context) -> object:
    return context.settings.model_dump(mode="json", include={"allow", "deny", "patterns", "label_aliases", "policy"})


SCREEN = Step("screen", Screening, lambda _: True, _screen_fingerprint, _screen)


def _check_surrogates(context: Context, outcomes: Sequence[Outcome]) -> list[Surrogates | Exception]:
    return _each(outcomes, partial(check_surrogates, replacer=Replacer(context.settings, context.key)))


CHECK_SURROGATES = Step(RULES_STEP, Surrogates, lambda one: one.anonymized, _replacing_fingerprint, _check_surrogates)


def _opinion(
    name: str,
    result: type[R],
    applies_to: Callable[[Outcome], object],
    role: Role,
    ask: Callable[[Outcome, Chat, str | None], R],
) -> Step[R]:
    """A step in which an LLM is asked about each document."""

    def compute(context: Context, outcomes: Sequence[Outcome]) -> list[R | Exception]:
        chat = context.chat(role)
        return _each(outcomes, lambda outcome: ask(outcome, chat, context.settings.data_summary), chat)

    def fingerprint(context: Context) -> object:
        return [context.model_identity(role), context.settings.data_summary]

    return Step(name, result, applies_to, fingerprint, compute)


def _has_judged_surrogates(outcome: Outcome) -> bool:
    return bool(outcome.surrogates and outcome.surrogates.pairs and outcome.coverage)


VALIDITY = _opinion("validity", Objections, lambda one: one.coverage, "detection_validity_judge", check_validity)
RATE = _opinion("rate", Ratings, lambda one: one.rewritten, "rewrite_judge", rate)
JUDGE_SURROGATES = _opinion(LLM_STEP, Surrogates, _has_judged_surrogates, "surrogate_judge", judge_surrogates)


def map_labels(settings: DetectorSettings, outcomes: Iterable[Outcome]) -> LabelMapping:
    """One mapping for the whole run, so that the batches' counts add up."""
    gold: set[str] = set()
    predicted: set[str] = set()
    for outcome in outcomes:
        gold.update(span.label for span in outcome.document.gold or ())
        predicted.update(span.label for span in outcome.entities)
    return LabelMapping.between(gold, predicted, settings.label_aliases, settings.scope.policy)
