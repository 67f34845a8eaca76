from types import SimpleNamespace

from leakgauge import AnonymizerConfig
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.policies import POLICIES
from leakgauge.tasks.score import score
from leakgauge.text import exemptions


def test_scores_under_hipaa_are_not_reused_in_another_year(monkeypatch):
    job = SimpleNamespace(settings=AnonymizerConfig(policy="hipaa"))
    mapping = LabelMapping.between(["date"], ["date"], policy=POLICIES["hipaa"])
    this_year, next_limit = score.cache_policy.fingerprint(job, mapping), exemptions.last_year_of_top_age() + 1
    monkeypatch.setattr(exemptions, "last_year_of_top_age", lambda: next_limit)
    assert score.cache_policy.fingerprint(job, mapping) != this_year
