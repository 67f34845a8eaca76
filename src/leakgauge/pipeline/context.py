"""What the steps of a run share, besides their documents."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from leakgauge.detect.reviewed import Corrections
from leakgauge.errors import SettingsError
from leakgauge.llm.chat import Chat, connect
from leakgauge.llm.settings import Role
from leakgauge.measure.judge.step import BundledJudge, LocalJudge
from leakgauge.plugins import DetectorPlugin
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.cache import Cache
from leakgauge.storage.tally import Tally


@dataclass(frozen=True, repr=False)
class Context:
    settings: AnonymizerConfig
    auditing: bool = False
    """The output under test is another tool's."""
    key: bytes | None = None
    api_keys: Mapping[Role, str] = field(default_factory=dict)
    detector_plugin: DetectorPlugin | None = None
    local_judge: LocalJudge | None = None
    """None when an LLM alone judges, or nothing is judged yet."""
    bundled_judge: BundledJudge | None = None
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    tally: Tally = field(default_factory=Tally)
    cache: Cache = field(default_factory=Cache.at)
    corrections: Corrections = field(default_factory=Corrections)

    def chat(self, role: Role) -> Chat:
        alias, model = self.settings.alias_for(role), self.settings.model_for(role)
        if alias is None or model is None:
            raise SettingsError(f"No model has the role {role}.")
        endpoint = connect(self.run_id, alias, model, self.api_keys.get(role, ""), self.cache)
        return Chat(model, endpoint, self.cache, partial(self.tally.add, "llm", role))

    def model_identity(self, role: Role) -> object:
        model = self.settings.model_for(role)
        return model and model.identity


def record_tally(context: Context) -> None:
    """Each task leaves its tally in the cache, which is all that Dask workers share with the flow."""
    if entries := context.tally.entries():
        context.cache.put("journal", f"{context.run_id}-{uuid.uuid4().hex}", json.dumps(entries).encode())


def collect_tally(context: Context) -> Tally:
    """The flow's own tally, and those of its tasks."""
    entries = context.tally.entries()
    for path in context.cache.subfolder("journal").glob(f"{context.run_id}-*"):
        entries += json.loads(context.cache.get("journal", path.name) or "[]")
    return Tally(entries)


def discard_tallies(context: Context) -> None:
    for path in context.cache.subfolder("journal").glob(f"{context.run_id}-*"):
        path.unlink(missing_ok=True)
