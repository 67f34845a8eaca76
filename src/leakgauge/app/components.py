"""Choose a run's detector and judge. Neither imports the other: they meet only here."""

from contextlib import suppress
from pathlib import Path

from leakgauge.config.detection import BUILT_IN_DETECTORS, DetectorSettings
from leakgauge.config.model_names import DEFAULT_JUDGE
from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.labels import canonical
from leakgauge.core.plugins import DETECTOR_GROUP, installed_plugins
from leakgauge.errors import ModelUnavailableError
from leakgauge.runtime.context import BundledJudge, LocalJudge
from leakgauge.runtime.plugins import DetectorPlugin, JudgePlugin, Plugins
from leakgauge.steps.detect import DetectionPipeline
from leakgauge.steps.judge.embedded import EmbeddedJudge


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
    from leakgauge.runtime.classifier import describe_classifier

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
    from leakgauge.runtime.classifier import describe_classifier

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
