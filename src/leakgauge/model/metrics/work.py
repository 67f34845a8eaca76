"""What a run did to get its figures: requests, retries and batches."""

from leakgauge.model.metrics.base import MetricsModel


class LlmUsage(MetricsModel):
    """One role's. Tokens and cost are None where a server left its usage out."""

    model: str
    requests: int
    cached: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    failures: dict[str, int]

    @property
    def tokens(self) -> int | None:
        if self.prompt_tokens is None or self.completion_tokens is None:
            return None
        return self.prompt_tokens + self.completion_tokens


class RetryCount(MetricsModel):
    step: str
    reason: str
    count: int


class BatchCounts(MetricsModel):
    computed: int
    cached: int


class Work(MetricsModel):
    llm: dict[str, LlmUsage]
    retries: list[RetryCount]
    batches: dict[str, BatchCounts]
