"""What can be known to be wrong before any record is read, and the context that the steps then share."""

import difflib
from collections.abc import Iterator

from leakgauge.anonymize.columns import KEEP, TEXT
from leakgauge.anonymize.step import asks_for_surrogates
from leakgauge.anonymize.strategies import Placeholder
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.model_names import is_same_model
from leakgauge.detect.reviewed import Corrections
from leakgauge.errors import SettingsError
from leakgauge.llm.settings import FLAG_ALIAS, ReadSecret, Role, find_api_key
from leakgauge.model.labels import LABELS, canonical
from leakgauge.model.policies import SAFE_HARBOR
from leakgauge.pipeline.components import (
    bundled_judge,
    choose_local_judge,
    embedded_judge_model,
    judges_embedded_alone,
    load_plugins,
    undetectable_labels,
    unjudged_labels,
)
from leakgauge.pipeline.context import Context
from leakgauge.plugins import DetectorPlugin, Plugins
from leakgauge.review.corrections import load_corrections
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.cache import Cache
from leakgauge.storage.key import load_key

_PURPOSES: dict[Role, str] = {
    "entity_coverage_judge": "The LLM judge",
    "detection_validity_judge": "Detection validity",
    "rewriter": "Rewrite mode",
    "surrogate_writer": "Substituting with use_llm",
    "surrogate_judge": "Judging surrogates",
}


def _no_secrets(name: str) -> str:
    raise SettingsError(f"The Prefect secret {name!r} can be read in a flow only: use api_key_env here.")


def check_settings(
    settings: AnonymizerConfig, *, auditing: bool = False, anonymizing: bool = True, plugins: Plugins | None = None
) -> None:
    """Loads no model but a plug-in, and contacts no endpoint."""
    load_corrections(settings)
    if settings.judge_surrogates and anonymizing and not auditing and not settings.substitutes:
        raise SettingsError("judge_surrogates needs the strategy substitute, and does not go with rewrite.")
    for role in _roles(settings, anonymizing=anonymizing and not auditing):
        if settings.alias_for(role) is None:
            raise SettingsError(
                f"{_PURPOSES[role]} needs an LLM: give --judge-url and --judge-model, "
                f"or name a model under `models` and give it the role `{role}` in the settings."
            )
        _api_key(settings, role, read_secret=lambda _: "")
    if auditing and judges_embedded_alone(settings, plugins):
        _require_findable_labels(settings, LABELS, "The embedded judge", "choose another, or set an LLM judge")
    elif anonymizing and not auditing:
        findable, name = _findable_labels(settings, load_plugins(settings, plugins, judging=False).detector)
        if not settings.roles.entity_detector:
            remedy = "choose another detector, or add patterns or a deny list for it"
            _require_findable_labels(settings, findable, f"The detector {name!r}", remedy)
        known = {*LABELS, *findable, *settings.scope.named}
        for name in settings.label_strategies:
            if canonical(name, settings.label_aliases) not in known:
                raise SettingsError(f"label_strategies names {name!r}, which is not a label of this run.")


def _findable_labels(settings: AnonymizerConfig, plugin: DetectorPlugin | None) -> tuple[tuple[str, ...], str]:
    """With the detector's name. A plug-in is trusted with every built-in label: what it misses shows as a leak."""
    if plugin is None:
        return DetectionPipeline(settings).labels, settings.detector
    own = (canonical(label, settings.label_aliases) for label in plugin.labels)
    return (*LABELS, *DetectionPipeline(settings, plugin).labels, *own), plugin.name


def list_warnings(
    settings: AnonymizerConfig,
    *,
    auditing: bool = False,
    detecting: bool = True,
    judging: bool = True,
    plugins: Plugins | None = None,
) -> list[str]:
    undetectable = undetectable_labels(settings, plugins) if detecting and not auditing else []
    unjudged = unjudged_labels(settings, plugins, auditing=auditing) if judging else []
    warnings = list(_blind_spot_warnings(settings, undetectable, unjudged))
    if settings.scope.policy.safe_harbor:
        warnings += _safe_harbor_warnings(settings)
    judge = settings.model_for("entity_coverage_judge") if settings.judges_by_llm else None
    detector = settings.model_for("entity_detector")
    same_llm = judge and detector and judge.model == detector.model
    same_classifier = settings.judges_embedded and is_same_model(embedded_judge_model(settings), settings.detector)
    named = load_plugins(settings, plugins, detecting=bool(settings.judge_plugin) and not auditing)
    same_plugin = named.are_one_object or bool(plugins and plugins.are_one_object)
    if (same_llm or same_classifier or same_plugin) and not auditing:
        warnings.append("One model both detects and judges: it will miss the same values twice, and flatter coverage.")
    embedded_alone = judges_embedded_alone(settings, plugins)
    if embedded_alone and (unseen := _out_of_reach(settings, LABELS)):
        warnings.append(f"The embedded judge does not know {', '.join(unseen)}, so it sees no leak of that type.")
    if settings.strict_entity_protection and not settings.strict:
        warnings.append("strict_entity_protection counts in rewrite mode only, and has no effect on this run.")
    if settings.strict and embedded_alone:
        warnings.append("The embedded judge sees no indirect identifiers: strict protection needs an LLM judge.")
    if settings.reveals_values:
        warnings.append("annotate keeps the values: the output is not anonymous, whatever its coverage.")
    return [*warnings, *_misspelt_type_warnings(settings)]


def _misspelt_type_warnings(settings: AnonymizerConfig) -> Iterator[str]:
    """Any word may be a label of the user's own, whose values are found only whole."""
    for label in sorted(set(settings.column_labels.values()).difference(LABELS)):
        for near in difflib.get_close_matches(label, [*LABELS, TEXT, KEEP], n=1, cutoff=0.8):
            yield f"The column type {label!r} counts as a label of your own: did you mean {near!r}?"


def open_context(
    settings: AnonymizerConfig,
    *,
    auditing: bool = False,
    anonymizing: bool = True,
    judging: bool = True,
    plugins: Plugins | None = None,
    key: bytes | None = None,
    read_secret: ReadSecret = _no_secrets,
    corrections: Corrections | None = None,
) -> Context:
    """Resolve the keys, the plug-ins and the embedded judge's model, once for the run."""
    roles = _roles(settings, anonymizing=anonymizing and not auditing)
    plugins = load_plugins(settings, plugins, detecting=anonymizing and not auditing, judging=judging)
    return Context(
        settings,
        auditing,
        key=(key or load_key()) if anonymizing and settings.needs_key else None,
        api_keys={role: _api_key(settings, role, read_secret) for role in roles},
        detector_plugin=plugins.detector,
        local_judge=choose_local_judge(settings, plugins.judge, auditing=auditing) if judging else None,
        bundled_judge=bundled_judge(settings, plugins.judge, auditing=auditing) if judging else None,
        cache=Cache.at(settings.cache_dir),
        corrections=corrections or load_corrections(settings),
    )


def _blind_spot_warnings(settings: AnonymizerConfig, undetectable: list[str], unjudged: list[str]) -> Iterator[str]:
    if undetectable:
        yield (
            f"The detector {settings.detector!r} cannot find {', '.join(undetectable)}, which the policy "
            f"{settings.policy} hides: expect such values in the output, or detect with an LLM or a plug-in."
        )
    if unjudged:
        yield (
            f"The embedded judge cannot see {', '.join(unjudged)}, which the policy {settings.policy} hides: "
            "coverage says nothing about such values, unless an LLM or a plug-in judges."
        )


def _safe_harbor_warnings(settings: AnonymizerConfig) -> Iterator[str]:
    objections = {one.kind: why for one in settings.replace_strategies if (why := one.safe_harbor_objection)}
    if settings.subject_column and any(isinstance(one, Placeholder) for one in settings.replace_strategies):
        objections["placeholder"] = "with a subject column writes a code that is derived from the value"
    for kind, why in objections.items():
        yield f"The strategy {kind} {why}, which Safe Harbor does not allow."
    if left_out := [one.letter for one in SAFE_HARBOR if not all(map(settings.scope.admits, one.labels))]:
        yield f"labels leaves out all or part of these categories of Safe Harbor: {', '.join(left_out)}."
    if settings.allow:
        yield "The values under allow stay and count as no leak, even where Safe Harbor requires their removal."


def _roles(settings: AnonymizerConfig, *, anonymizing: bool) -> Iterator[Role]:
    in_use: dict[Role, object] = {
        "entity_coverage_judge": settings.judges_by_llm,
        "detection_validity_judge": settings.compute_detection_validity,
        "entity_detector": anonymizing and settings.roles.entity_detector,
        "rewriter": anonymizing and settings.rewrites,
        "surrogate_writer": asks_for_surrogates(settings),
        "rewrite_judge": settings.rates_rewrites,
        "surrogate_judge": settings.judge_surrogates,
    }
    return (role for role, used in in_use.items() if used)


def _api_key(settings: AnonymizerConfig, role: Role, read_secret: ReadSecret) -> str:
    alias, model = settings.alias_for(role) or FLAG_ALIAS, settings.model_for(role)
    if model is None:
        return ""
    return find_api_key(alias, model, read_secret, named_by_flag=model.endpoint == settings.judge_url)


def _out_of_reach(settings: AnonymizerConfig, findable: tuple[str, ...]) -> list[str]:
    """Those that the policy requires have a warning of their own, and are no error."""
    return [label for label in settings.scope.out_of_reach(findable) if label not in settings.scope.policy.requires]


def _require_findable_labels(settings: AnonymizerConfig, findable: tuple[str, ...], finder: str, remedy: str) -> None:
    for label in _out_of_reach(settings, findable):
        near = [] if label in LABELS else difflib.get_close_matches(label, LABELS, n=1)
        advice = f"did you mean {near[0]!r}?" if near else f"{remedy}."
        raise SettingsError(f"{finder} cannot find the label {label!r}: {advice}")
