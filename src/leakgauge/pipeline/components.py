"""Chooses a run's detector and judge, and knows which labels they cannot see."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.model_names import DEFAULT_JUDGE
from leakgauge.detect.settings import BUILT_IN_DETECTORS, DetectorSettings
from leakgauge.errors import ModelUnavailableError
from leakgauge.measure.judge.embedded import EmbeddedJudge
from leakgauge.measure.judge.step import BundledJudge, LocalJudge
from leakgauge.model.labels import PARENT, Scope, canonical, root
from leakgauge.plugins import DETECTOR_GROUP, DetectorPlugin, JudgePlugin, Plugins, installed_plugins
from leakgauge.settings import AnonymizerConfig


def load_plugins(
    settings: AnonymizerConfig, given: Plugins | None = None, *, detecting: bool = True, judging: bool = True
) -> Plugins:
    """The objects that were given, or else the entry points that the settings name."""
    detector, judge = (given.detector, given.judge) if given else (None, None)
    if not detector and detecting and names_detector_plugin(settings):
        detector = DetectorPlugin.installed(settings.detector)
    if not judge and judging and settings.judge_plugin:
        judge = JudgePlugin.installed(settings.judge_plugin)
    return Plugins(detector if detecting else None, judge if judging else None)


def names_detector_plugin(settings: DetectorSettings) -> bool:
    """A folder comes first, so that installing a package never changes what existing settings mean."""
    name = settings.detector
    return name not in BUILT_IN_DETECTORS and name in installed_plugins(DETECTOR_GROUP) and not Path(name).is_dir()


def embedded_judge_model(settings: AnonymizerConfig) -> str:
    return settings.embedded_judge_model or DEFAULT_JUDGE


def judges_embedded_alone(settings: AnonymizerConfig, plugins: Plugins | None) -> bool:
    return not (settings.judges_by_llm or settings.judge_plugin or (plugins and plugins.judge))


def choose_local_judge(settings: AnonymizerConfig, plugin: JudgePlugin | None, *, auditing: bool) -> LocalJudge | None:
    if plugin:
        identity = {"plug-in": [plugin.name, plugin.version]}
        return LocalJudge(plugin, f"plug-in {plugin.name} {plugin.version}", identity, own_labels=plugin.labels)
    return embedded_judge(settings, auditing=auditing) if settings.judges_embedded else None


def embedded_judge(settings: AnonymizerConfig, *, auditing: bool = False) -> LocalJudge:
    model = embedded_judge_model(settings)
    judge, identity, unavailable = _build_judge(model, settings, auditing=auditing)
    return LocalJudge(judge, f"embedded {model}", identity, unavailable)


def bundled_judge(settings: AnonymizerConfig, plugin: JudgePlugin | None, *, auditing: bool) -> BundledJudge:
    judge, identity, _ = _build_judge(DEFAULT_JUDGE, settings, auditing=auditing)
    lists_leaks = not plugin and settings.judges_embedded and embedded_judge_model(settings) == DEFAULT_JUDGE
    return BundledJudge(judge, identity, lists_leaks)


def _build_judge(
    model: str, settings: AnonymizerConfig, *, auditing: bool
) -> tuple[EmbeddedJudge, dict[str, object], str | None]:
    """With its identity, and why its model cannot be had. In an audit our own detector joins it."""
    from leakgauge.detect.classifier import describe_classifier

    detector = _second_opinion(settings) if auditing else None
    judge = EmbeddedJudge(model, second_opinion=detector, scope=settings.scope)
    revision = unavailable = None
    try:
        revision = describe_classifier(model).revision
    except ModelUnavailableError as error:
        unavailable = str(error)
    return judge, {"embedded": [revision, detector and detector.identity, judge.version]}, unavailable


def embedded_judge_labels(settings: AnonymizerConfig, *, auditing: bool = False) -> set[str]:
    """All that its patterns, its model and, in an audit, our own detector declare."""
    from leakgauge.detect.classifier import describe_classifier

    labels = {*EmbeddedJudge.pattern_labels, *(_second_opinion(settings).labels if auditing else ())}
    with suppress(ModelUnavailableError):  # every record then goes unjudged, with that reason
        declared = describe_classifier(embedded_judge_model(settings)).labels
        labels.update(canonical(name, settings.label_aliases) for name in declared)
    return labels


def _second_opinion(settings: AnonymizerConfig) -> DetectionPipeline:
    scope = settings.scope
    return DetectionPipeline(
        DetectorSettings(policy=settings.policy, entity_labels=scope.labels, public_people=scope.public_people)
    )


def undetectable_labels(settings: AnonymizerConfig, plugins: Plugins | None = None) -> list[str]:
    if not settings.scope.policy.requires or settings.roles.entity_detector:
        return []
    if (plugins and plugins.detector) or names_detector_plugin(settings):
        return []
    return _missing(settings.scope, DetectionPipeline(settings).labels)


def unjudged_labels(settings: AnonymizerConfig, plugins: Plugins | None = None, *, auditing: bool) -> list[str]:
    if not settings.scope.policy.requires or not judges_embedded_alone(settings, plugins):
        return []
    return _missing(settings.scope, embedded_judge_labels(settings, auditing=auditing))


def _missing(scope: Scope, declared: Collection[str]) -> list[str]:
    # Whatever finds codes finds an SSN, but finding some demographic facts says nothing about the other kinds.
    parents = set(declared) - {"demographic"}
    known = {*declared, *map(root, declared)}
    wanted = filter(scope.admits, scope.policy.requires)
    return [label for label in wanted if label not in known and PARENT.get(label) not in parents]
