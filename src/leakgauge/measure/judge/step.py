"""The extract step: the judges read the original text, and nothing else."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from leakgauge.errors import ModelUnavailableError, RecordError, StepError
from leakgauge.llm.chat import Chat
from leakgauge.llm.lister import ListerPrompt, LlmLister
from leakgauge.measure.judge.in_json import examine_any
from leakgauge.model.document import JSON_COLUMN, Document
from leakgauge.model.json_body import decoded
from leakgauge.model.labels import LABELS, Scope, canonical
from leakgauge.model.outcomes import Candidate, Outcome
from leakgauge.pipeline.context import Context, Judgement, LocalJudge
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import suspicion_rows
from leakgauge.pipeline.step import Step, failed, is_readable
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.ages import find_top_ages
from leakgauge.text.exemptions import in_scope_anywhere, scope_fingerprint


def judge_identity(context: Context) -> object:
    settings = context.settings
    identity = dict(context.local_judge.identity) if context.local_judge else {}
    if settings.judges_by_llm:
        identity["llm"] = [context.model_identity("entity_coverage_judge"), _brief(settings).instructions()]
    return identity


def _brief(settings: AnonymizerConfig) -> ListerPrompt:
    return ListerPrompt(settings.scope, settings.data_summary, settings.strict)


def _fingerprint(context: Context) -> object:
    settings = context.settings
    judges = [judge_identity(context), context.bundled_judge and context.bundled_judge.identity]
    return [judges, scope_fingerprint(settings.scope), settings.label_aliases, settings.judge_sample]


def _in_sample(document: Document, share: float | None) -> bool:
    """A draw that is the same in every run, and has no bearing on what the text says."""
    if share is None:
        return True
    draw = hashlib.blake2b(f"{document.key}:{document.text}".encode(), digest_size=6).digest()
    return int.from_bytes(draw) < share * 2**48


def _extract(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    sampled = []
    for outcome in outcomes:
        if _in_sample(outcome.document, context.settings.judge_sample):
            sampled.append(outcome)
        else:
            yield {"judged": [(outcome.document.key, False)]}
    try:
        examined = _ask_bundled_judge(context, sampled)
        found = _ask_local_judge(context, sampled, examined)
    except ModelUnavailableError as error:
        reason = RecordError(f"the embedded judge is not available. {error}")
        yield from (failed("extract", outcome, reason) for outcome in sampled)
    else:
        yield from _add_llm_judge(context, sampled, found)
        for key, judgement in examined.items():
            yield suspicion_rows(key, judgement.suspicions, second_opinion=context.auditing)


def _ask_bundled_judge(context: Context, outcomes: Sequence[Outcome]) -> dict[int, Judgement]:
    if not (outcomes and context.bundled_judge):
        return {}
    judgements = examine_any([outcome.document.text for outcome in outcomes], context.bundled_judge.examiner.examine)
    return {outcome.document.key: judgement for outcome, judgement in zip(outcomes, judgements, strict=True)}


def _ask_local_judge(
    context: Context, outcomes: Sequence[Outcome], examined: dict[int, Judgement]
) -> dict[int, list[Candidate]]:
    local = context.local_judge
    if not outcomes or (local is None and context.settings.judges_by_llm):
        return {outcome.document.key: [] for outcome in outcomes}
    if local is None:
        raise StepError("the run has no judge")
    if local.unavailable:
        raise ModelUnavailableError(local.unavailable)
    found: Iterable[Iterable[Candidate]]
    if context.bundled_judge and context.bundled_judge.lists_leaks:
        found = [judgement.candidates for judgement in examined.values()]
    else:
        documents = (outcome.document for outcome in outcomes)
        found = local.judge.find([decoded(one.text) if one.column == JSON_COLUMN else one.text for one in documents])
    return {
        outcome.document.key: [replace(one, label=_label_of(one, local, context.settings)) for one in candidates]
        for outcome, candidates in zip(outcomes, found, strict=True)
    }


def _label_of(candidate: Candidate, judge: LocalJudge, settings: AnonymizerConfig) -> str:
    name, scope = candidate.label, settings.scope
    label = name if name in LABELS else canonical(name, settings.label_aliases)
    is_known = label in LABELS or scope.policy.own_name(label) in scope.policy.facts or scope.admits(label)
    if judge.own_labels is not None and name not in judge.own_labels and not is_known:
        # It may be another name for a wanted label, and the leak would then be dropped as out of scope.
        raise RecordError("the judge gave a label that is neither known, nor in its `labels`, nor in label_aliases")
    return label


def _within_scope(scope: Scope, text: str, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    for one in candidates:
        if in_scope_anywhere(scope, one.label, one.value, text):
            yield one
        elif scope.policy.safe_harbor and scope.admits("age"):
            # Of a "93-year-old aunt", the relationship may stay and the age may not.
            yield from (Candidate(one.value[slice(*age)], "age", one.reasoning) for age in find_top_ages(one.value))


def _add_llm_judge(context: Context, outcomes: Sequence[Outcome], found: dict[int, list[Candidate]]) -> list[Rows]:
    settings, scope = context.settings, context.settings.scope

    def judge(outcome: Outcome, find: Callable[[str], list[Candidate]] = lambda _: []) -> Rows:
        key, text = outcome.document.key, decoded(outcome.document.text)
        listed = list(_within_scope(scope, text, (*find(text), *found[key])))
        return {"judged": [(key, True)], "candidates": [(key, one.value, one.label, one.reasoning) for one in listed]}

    if not settings.judges_by_llm:
        return [judge(outcome) for outcome in outcomes]
    chat = Chat(context, "entity_coverage_judge")
    lister = LlmLister(chat, _brief(settings), settings.label_aliases)
    return chat.for_each_record("extract", outcomes, lambda outcome: judge(outcome, lister.find))


EXTRACT = Step("extract", ("judged", "candidates", "examined", "suspicions"), is_readable, _fingerprint, _extract)
