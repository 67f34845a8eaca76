"""A run's counts by Safe Harbor's 18 categories. They describe what was measured, and certify nothing."""

from dataclasses import dataclass

from leakgauge.measure.metrics import RunMetrics
from leakgauge.model.labels import Scope, root
from leakgauge.model.policies import POLICIES, SAFE_HARBOR, Policy, SafeHarborCategory

_BY_LABEL = {label: category for category in SAFE_HARBOR for label in category.labels}
_BY_LABEL |= {"location": _BY_LABEL["city"], "demographic": _BY_LABEL["age"]}
_ANY_OTHER = SAFE_HARBOR[-1]


@dataclass(frozen=True)
class SafeHarborRow:
    letter: str
    title: str
    in_scope: str
    detected: int | None
    leaked: int | None
    """None where nothing looked for a leak."""
    notes: list[str]


def safe_harbor_rows(metrics: RunMetrics) -> list[SafeHarborRow]:
    """Empty under another policy."""
    return [_row(category, metrics) for category in SAFE_HARBOR] if POLICIES[metrics.setup.policy].safe_harbor else []


def _category_of(label: str, policy: Policy) -> SafeHarborCategory | None:
    if label in policy.keeps:
        return None
    return _BY_LABEL.get(label) or _BY_LABEL.get(root(label), _ANY_OTHER)


def _row(category: SafeHarborCategory, metrics: RunMetrics) -> SafeHarborRow:
    if not category.labels:
        note = "Cannot occur in text. Attachments and images are not read."
        return SafeHarborRow(category.letter, category.title, "No", None, None, [note])
    setup = metrics.setup
    scope = Scope(None if setup.labels is None else tuple(setup.labels), POLICIES[setup.policy])
    wanted = [label for label in category.labels if scope.admits(label)]
    gaps = {
        "Not looked for, by the choice of labels": [label for label in category.labels if label not in wanted],
        "The detector cannot find": [label for label in wanted if label in setup.undetectable_labels],
        "The judge cannot see": [label for label in wanted if label in setup.unjudged_labels],
    }
    notes = [f"{gap}: {', '.join(labels)}." for gap, labels in gaps.items() if labels]
    if category is _ANY_OTHER:
        notes.append("A characteristic that singles someone out is not looked for.")
    coverage = metrics.coverage
    seen = {*coverage.by_label, *coverage.remaining.by_label}
    own = {label for label in seen if _category_of(label, scope.policy) is category}
    detected = sum(row.detected for label, row in coverage.by_label.items() if label in own)
    leaked = sum(count for label, count in coverage.remaining.by_label.items() if label in own)
    is_judged = metrics.records.judged and not set(wanted) <= set(setup.unjudged_labels)
    return SafeHarborRow(
        category.letter,
        category.title,
        in_scope="Yes" if len(wanted) == len(category.labels) else "In part" if wanted else "No",
        detected=detected if detected or wanted else None,
        leaked=leaked if leaked or is_judged else None,
        notes=notes,
    )
