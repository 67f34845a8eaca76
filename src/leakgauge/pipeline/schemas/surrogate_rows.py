"""Between the frames of surrogates and their objects."""

from collections.abc import Iterable, Sequence

from leakgauge.model.outcomes import LLM_STEP, RULES_STEP, Pair, SurrogateCheck, Surrogates
from leakgauge.pipeline.schemas.batch import Batch, Row

SURROGATE_STEPS = (RULES_STEP, LLM_STEP)


def check_rows(key: int, pairs: Sequence[Pair], checks: Iterable[SurrogateCheck]) -> list[Row]:
    numbers = {pair: number for number, pair in enumerate(pairs)}
    return [(key, numbers[one.pair], one.check, one.passed, one.reasoning) for one in checks]


def read_surrogates(batch: Batch) -> dict[int, Surrogates]:
    listed, checks, verdicts = map(batch.by_key, ("surrogates", "surrogate_checks", "surrogate_verdicts"))
    judged = batch.keys("surrogates_judged")
    failures = {key: (step, reason) for key, step, reason, _ in batch.rows("failures") if step in SURROGATE_STEPS}
    found = {key: Surrogates(failure=failure) for key, failure in failures.items()}
    for key in batch.keys("substituted"):
        pairs = tuple(Pair(*row) for row in listed.get(key, ()))
        by_llm = _checks(pairs, verdicts.get(key, ())) if key in judged else None
        found[key] = Surrogates(pairs, _checks(pairs, checks.get(key, ())), by_llm, failures.get(key))
    return found


def _checks(pairs: Sequence[Pair], rows: Sequence[Row]) -> tuple[SurrogateCheck, ...]:
    return tuple(SurrogateCheck(pairs[number], *rest) for number, *rest in rows)
