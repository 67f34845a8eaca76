"""Count the checks of a record's surrogates."""

from collections import Counter
from collections.abc import Callable

from leakgauge.model.outcomes import RULES_STEP, Outcome


def count_surrogates(outcome: Outcome, shareable: Callable[[str], str]) -> Counter[tuple[str, str, str]]:
    """By topic, name and detail. `shareable` vets a label that a model may have made up."""
    totals = Counter[tuple[str, str, str]]()
    if (surrogates := outcome.surrogates) is None:
        return totals
    if failure := surrogates.failure:
        totals["surrogate_failure", *failure] += 1
        if failure[0] == RULES_STEP:
            return totals
    typed = {cell.label for cell in outcome.document.cells}
    labels = {pair.label for pair in surrogates.pairs}
    shown = {label: label if label in typed else shareable(label) for label in labels}
    totals["surrogates", "records", ""] += 1
    totals["surrogates", "surrogates", ""] += len(surrogates.pairs)
    totals["surrogates", "unchecked", ""] += len({*surrogates.pairs} - {one.pair for one in surrogates.checks})
    for one in surrogates.checks:
        result = "passed" if one.passed else "failed"
        totals["surrogate_check", one.check, result] += 1
        totals["surrogate_label", shown[one.pair.label], result] += 1
    if surrogates.verdicts is not None:
        totals["surrogates", "judged_records", ""] += 1
        totals.update(("surrogate_verdict", one.check, "") for one in surrogates.verdicts)
    return totals
