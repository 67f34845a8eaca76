"""Choose a run's detector and judge. Neither imports the other: they meet only here."""

from pathlib import Path

from leakgauge.config.detection import BUILT_IN_DETECTORS, DetectorSettings
from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.plugins import DETECTOR_GROUP, installed_plugins
from leakgauge.errors import ModelUnavailableError
from leakgauge.runtime.context import LocalJudge
from leakgauge.runtime.plugins import DetectorPlugin, JudgePlugin, Plugins
from leakgauge.steps.detect import DetectionPipeline
from leakgauge.steps.judge.embedded import EmbeddedJudge

_JUDGE_MODELS = ("dslim/distilbert-NER", "dslim/bert-base-NER")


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


def embedded_judge_model(settings: AnonymizerConfig, *, auditing: bool = False) -> str:
    """Unless the settings name one, a model that is not also the detector."""
    detector = "" if auditing else settings.detector.lower()
    return settings.embedded_judge_model or next(name for name in _JUDGE_MODELS if name.lower() != detector)


def choose_local_judge(settings: AnonymizerConfig, plugin: JudgePlugin | None, *, auditing: bool) -> LocalJudge | None:
    if plugin:
        return LocalJudge(plugin, f"plug-in {plugin.name} {plugin.version}", {"plug-in": [plugin.name, plugin.version]})
    return embedded_judge(settings, auditing=auditing) if settings.judges_embedded else None


def embedded_judge(settings: AnonymizerConfig, *, auditing: bool = False) -> LocalJudge:
    """In an audit our own detector joins the judge, being independent of the audited tool."""
    from leakgauge.runtime.classifier import describe_classifier

    model, scope = embedded_judge_model(settings, auditing=auditing), settings.scope
    detector = DetectionPipeline(DetectorSettings(entity_labels=scope.labels)) if auditing else None
    rules = DetectionPipeline(DetectorSettings(detector="rules"))
    judge = EmbeddedJudge(model, code_labeller=rules, second_opinion=detector, scope=scope)
    revision = unavailable = None
    try:
        revision = describe_classifier(model).revision + (f"+{detector.revision}" if detector else "")
    except ModelUnavailableError as error:
        unavailable = str(error)
    return LocalJudge(judge, f"embedded {model}", {"embedded": [revision, auditing, judge.version]}, unavailable)
