"""The labels of a policy that a run's detector or judge does not declare. An LLM or a plug-in may know any."""

from collections.abc import Collection

from leakgauge.app.components import embedded_judge_labels, judges_embedded_alone, names_detector_plugin
from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.labels import PARENT, Scope, root
from leakgauge.runtime.plugins import Plugins
from leakgauge.steps.detect import DetectionPipeline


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
