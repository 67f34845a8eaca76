"""One step of the pipeline, with the failure handling that all steps share."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from leakgauge.errors import FATAL_ERRORS, RecordError, StepError, describe
from leakgauge.model.document import Anonymized
from leakgauge.model.outcomes import Failure, Outcome, Result
from leakgauge.pipeline.context import Context

R_co = TypeVar("R_co", bound=Result, covariant=True)
Results = Mapping[int, Result | Failure]
"""By the key of each document that a step applied to."""
Check = Callable[[Sequence[Outcome], Results], None]


@dataclass(frozen=True)
class Step(Generic[R_co]):
    name: str
    result: type[R_co]
    applies_to: Callable[[Outcome], object]
    """Whether a document has come far enough for this step."""
    fingerprint: Callable[[Context], object]
    """The settings and models that shape its result, as JSON."""
    compute: Callable[[Context, Sequence[Outcome]], Sequence[R_co | Exception]]
    """One result or one error for each document, in order."""

    def run(self, context: Context, outcomes: Sequence[Outcome], check: Check | None = None) -> Results:
        """`check` raises for results that are not sound."""
        due = list(filter(self.applies_to, outcomes))
        return self._bisect(context, due, check) if due else {}

    def run_with_retries(self, context: Context, outcomes: Sequence[Outcome]) -> Results:
        """For the Python API. In a flow, Prefect retries each task."""
        results = self.run(context, outcomes)
        for delay in context.settings.retry_delays:
            if not transient_reasons(results):
                break
            time.sleep(delay)
            results = self.run(context, outcomes)
        return results

    def _bisect(self, context: Context, due: Sequence[Outcome], check: Check | None) -> Results:
        """Halves a batch that raises, until the document at fault stands alone."""
        try:
            results = self._by_key(due, self.compute(context, due))
            if check:
                check(due, results)
        except FATAL_ERRORS:
            raise
        except Exception as error:
            if len(due) == 1 or (isinstance(error, RecordError) and error.whole_batch):
                return self._by_key(due, [error] * len(due))
        else:
            return results
        middle = len(due) // 2
        return {**self._bisect(context, due[:middle], check), **self._bisect(context, due[middle:], check)}

    def _by_key(self, due: Sequence[Outcome], computed: Sequence[Result | Exception]) -> Results:
        if len(computed) != len(due) or not all(isinstance(one, (self.result, Exception)) for one in computed):
            raise StepError("the record was lost between steps")
        return {
            outcome.document.key: self._failure(one) if isinstance(one, Exception) else one
            for outcome, one in zip(due, computed, strict=True)
        }

    def _failure(self, error: Exception) -> Failure:
        transient = isinstance(error, RecordError) and error.transient
        return Failure(self.name, describe(error), transient, withholds_output=self.result is Anonymized)


def join(outcomes: Sequence[Outcome], results: Results) -> list[Outcome]:
    return [one.with_result(results[key]) if (key := one.document.key) in results else one for one in outcomes]


def transient_reasons(results: Results) -> list[str]:
    """One for each document that trying again might mend."""
    return [one.reason for one in results.values() if isinstance(one, Failure) and one.transient]
