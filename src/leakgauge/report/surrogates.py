"""The quality of surrogates as tables, for the report and the artifacts."""

from leakgauge.model.metrics.surrogates import CheckCounts, JudgedSurrogates, SurrogateQuality
from leakgauge.model.outcomes import Rule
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


def surrogate_rows(quality: SurrogateQuality | None) -> list[dict[str, object]]:
    if quality is None:
        return []
    rows = [_row(question, quality.checks[name]) for name, question in QUESTIONS.items() if name in quality.checks]
    return [*rows, _row("An LLM finds it plausible, and a town fit for its postcode", quality.llm)]


def describe_surrogates(quality: SurrogateQuality) -> str:
    checked, passed = (sum(getattr(one, name) for one in quality.checks.values()) for name in ("checked", "passed"))
    by_rule = f"{passed:,} of {checked:,} checks by rule passed" if checked else "not checked by rule"
    llm = quality.llm
    by_llm = f"an LLM passed {llm.passed:,} of {llm.checked:,}" if llm else "not checked by an LLM"
    return f"{quality.surrogates:,}: {by_rule}; {by_llm}"


def _row(check: str, counts: CheckCounts | JudgedSurrogates | None) -> dict[str, object]:
    if counts is None or counts.rate is None:
        return {"check": check, "checked": 0, "failed": None, "share passed": "not checked"}
    failed = counts.checked - counts.passed
    return {"check": check, "checked": counts.checked, "failed": failed, "share passed": percent(counts.rate)}
