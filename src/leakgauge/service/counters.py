"""What the service tells Prometheus. No label is taken from a request."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Counters:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("leakgauge_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram("leakgauge_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.refusals = Counter("leakgauge_refusals", "Requests turned away.", ["reason"], registry=registry)
        self.queued = Gauge("leakgauge_queued_requests", "Requests that wait or are worked on.", registry=registry)
        self.failed_texts = Counter("leakgauge_failed_texts", "Texts on which detection failed.", registry=registry)
        self.sampled = Counter("leakgauge_sampled_texts", "Texts written to the sample.", registry=registry)
        self.sample_errors = Counter("leakgauge_sample_errors", "Failures to keep the sample.", registry=registry)
