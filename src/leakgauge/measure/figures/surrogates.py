"""How good the surrogates of `substitute` are. It is null under any other strategy."""

from collections.abc import Iterator, Mapping
from typing import get_args

from leakgauge.measure.figures.figure import (
    CountedRecord,
    Counts,
    Figure,
    Reading,
    Table,
    TableRow,
    totals,
    totals_by_name,
)
from leakgauge.model.metrics import MetricsModel
from leakgauge.model.outcomes import RULES_STEP, Rule, SurrogateProblem, ratio
from leakgauge.text.wording import percent

QUESTIONS: dict[Rule, str] = {
    "type": "Is of its type: a real day, a valid address or card number",
    "gender": "A given name keeps its gender",
    "form": "Keeps the shape, layout, script and letter case",
    "distinct_values": "Different names and codes stay different",
    "name_parts": "Names that shared a word still do",
    "name_and_email": "An e-mail address follows its name",
    "date_order": "Dates keep their order",
    "date_intervals": "Dates keep their intervals",
    "age_and_birth_date": "An age beside a date of birth moves by two years at most",
    "state_and_postcode": "A US ZIP code lies in its state",
}


class CheckCounts(MetricsModel):
    checked: int
    passed: int
    rate: float | None
    """None where nothing was checked."""


class CheckFailure(MetricsModel):
    step: str
    reason: str
    records: int


class JudgedSurrogates(MetricsModel):
    records: int
    checked: int
    passed: int
    rate: float | None
    problems: dict[str, int]


class SurrogateQuality(MetricsModel):
    records: int
    surrogates: int
    """Distinct within each record."""
    unchecked: int
    """The surrogates of which no rule could tell anything."""
    checks: dict[str, CheckCounts]
    by_label: dict[str, CheckCounts]
    """All checks of the label's surrogates."""
    llm: JudgedSurrogates | None
    """None unless an LLM judged some."""
    failures: list[CheckFailure]
    """Those of the checks themselves."""


def _count(record: CountedRecord) -> None:
    outcome, totals = record.outcome, record.totals
    if (surrogates := outcome.surrogates) is None:
        return
    if failure := surrogates.failure:
        totals["surrogate_failure", *failure] += 1
        if failure[0] == RULES_STEP:
            return
    typed = {cell.label for cell in outcome.document.cells}
    labels = {pair.label for pair in surrogates.pairs}
    shown = {label: label if label in typed else record.known_label(label) for label in labels}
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


def _pool(counts: Counts) -> SurrogateQuality | None:
    overall = totals_by_name(counts, "surrogates")
    failures = sorted(totals(counts, "surrogate_failure").items())
    if not (overall or failures):
        return None
    checks, labels = totals(counts, "surrogate_check"), totals(counts, "surrogate_label")
    return SurrogateQuality(
        records=overall.get("records", 0),
        surrogates=overall.get("surrogates", 0),
        unchecked=overall.get("unchecked", 0),
        checks={name: _counts(checks, name) for name in get_args(Rule)},
        by_label={label: _counts(labels, label) for label, _ in sorted(labels)},
        llm=_judged(counts, overall["judged_records"]) if "judged_records" in overall else None,
        failures=[CheckFailure(step=step, reason=why, records=records) for (step, why), records in failures],
    )


def _counts(results: Mapping[tuple[str, str], int], name: str) -> CheckCounts:
    passed, failed = (results.get((name, result), 0) for result in ("passed", "failed"))
    return CheckCounts(checked=passed + failed, passed=passed, rate=ratio(passed, passed + failed))


def _judged(counts: Counts, records: int) -> JudgedSurrogates:
    verdicts = totals_by_name(counts, "surrogate_verdict")
    problems = {problem: verdicts.get(problem, 0) for problem in get_args(SurrogateProblem)}
    checked = sum(verdicts.values())
    passed = checked - sum(problems.values())
    return JudgedSurrogates(
        records=records, checked=checked, passed=passed, rate=ratio(passed, checked), problems=problems
    )


def _warnings(quality: SurrogateQuality) -> Iterator[str]:
    for one in quality.failures:
        reason = one.reason.rstrip(".")
        yield f"The step {one.step} left the surrogates of {one.records:,} of the records unchecked: {reason}."


def _readings(quality: SurrogateQuality, _: object) -> Iterator[Reading]:
    checked, passed = (sum(getattr(one, name) for one in quality.checks.values()) for name in ("checked", "passed"))
    by_rule = f"{passed:,} of {checked:,} checks by rule passed" if checked else "not checked by rule"
    llm = quality.llm
    by_llm = f"an LLM passed {llm.passed:,} of {llm.checked:,}" if llm else "not checked by an LLM"
    yield Reading("Surrogates", f"{quality.surrogates:,}: {by_rule}; {by_llm}")


def _rows(quality: SurrogateQuality) -> list[TableRow]:
    rows = [_row(question, quality.checks[name]) for name, question in QUESTIONS.items() if name in quality.checks]
    return [*rows, _row("An LLM finds it plausible, and a town fit for its postcode", quality.llm)]


def _row(check: str, counts: CheckCounts | JudgedSurrogates | None) -> TableRow:
    if counts is None or counts.rate is None:
        return {"check": check, "checked": 0, "failed": None, "share passed": "not checked"}
    failed = counts.checked - counts.passed
    return {"check": check, "checked": counts.checked, "failed": failed, "share passed": percent(counts.rate)}


SURROGATES = Figure[SurrogateQuality](
    count=_count,
    pool=_pool,
    warnings=_warnings,
    readings=_readings,
    tables=[Table("surrogates", "Checks of the surrogates' type, form and agreement", _rows)],
    template="surrogates.html.j2",
)
