"""Keeps a random share of the texts for some days, as a folder of JSON Lines files that a run can read at any time."""

import json
import logging
import random
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread

from leakgauge.anonymize.settings import StrategySettings
from leakgauge.detect.settings import BUILT_IN_DETECTORS, DetectorSettings
from leakgauge.errors import describe
from leakgauge.formats.encodings import without_surrogates
from leakgauge.service.counters import Counters
from leakgauge.settings import FORMAT_VERSION, AnonymizerConfig
from leakgauge.storage.files import private_folder, write_atomically

SETTINGS_FILE = ".settings.json"
_SHAPING_OUTPUT = {*DetectorSettings.model_fields, *StrategySettings.model_fields}
_SHAPING_OUTPUT |= {"corrections", "data_summary", "models", "roles"}
_MAY_NAME_A_FOLDER = {"detector", "corrections"}
_OWN_FILE = re.compile(r"\.?sample-v1-(?P<day>\d{4}-\d\d-\d\d)-\d{6}-[0-9a-f]{32}\.jsonl(\.\w+\.part)?")
_SECONDS_BETWEEN_FILES = 60
_CHARACTERS_IN_MEMORY = 4_000_000
_REMEMBERED_TEXTS = 100_000

logger = logging.getLogger(__name__)


class Sampler:
    """A file appears whole under a name of its own, and never changes. So copies of the service can share a folder."""

    def __init__(self, folder: Path, share: float, days: int, counters: Counters) -> None:
        self._folder = private_folder(folder.expanduser().absolute())
        self._share, self._days, self._counters = share, days, counters
        self._texts: SimpleQueue[str] = SimpleQueue()
        self._characters = 0
        self._kept: set[int] = set()
        self._due = Event()
        self._stopping = False

    def save_settings(self, settings: AnonymizerConfig) -> None:
        """A run's figures say something of the service only if it masks as the service does."""
        chosen = settings.model_dump(mode="json", include=_SHAPING_OUTPUT & settings.model_fields_set, by_alias=True)
        for name in _MAY_NAME_A_FOLDER & chosen.keys():  # the run starts in another folder
            value = chosen[name]
            chosen[name] = list(map(_absolute, value)) if isinstance(value, list) else _absolute(value)
        content = json.dumps({"format_version": FORMAT_VERSION, **chosen}, indent=2)
        write_atomically(self._folder / SETTINGS_FILE, content.encode())

    def offer(self, text: str) -> None:
        if random.random() < self._share and text.strip() and self._is_new_today(text):
            self._texts.put(text)
            self._characters += len(text)
            if self._characters >= _CHARACTERS_IN_MEMORY:
                self._due.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        self._tend()
        thread = Thread(target=self._tend_until_stopped, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping = True
            self._due.set()
            thread.join()
            self._tend()

    def _is_new_today(self, text: str) -> bool:
        """A system prompt comes with every request, and its copies would pass for evidence."""
        if (mark := hash((date.today(), text))) in self._kept:
            return False
        if len(self._kept) >= _REMEMBERED_TEXTS:
            self._kept.clear()
        self._kept.add(mark)
        return True

    def _tend_until_stopped(self) -> None:
        while not self._stopping:
            self._due.wait(_SECONDS_BETWEEN_FILES)
            self._due.clear()
            self._tend()

    def _tend(self) -> None:
        for chore in (self._write, self._delete_expired):
            try:
                chore()
            except OSError as error:  # a full disk must not stop the masking
                self._counters.sample_errors.inc()
                logger.error("The sample in %s could not be kept up: %s", self._folder, describe(error))

    def _write(self) -> None:
        self._characters = 0
        if texts := [self._texts.get() for _ in range(self._texts.qsize())]:
            lines = "".join(json.dumps({"text": without_surrogates(text)}) + "\n" for text in texts)
            name = f"sample-v1-{datetime.now():%Y-%m-%d-%H%M%S}-{uuid.uuid4().hex}.jsonl"
            write_atomically(private_folder(self._folder) / name, lines.encode())
            self._counters.sampled.inc(len(texts))

    def _delete_expired(self) -> None:
        """Whole days go at midnight, so that no file vanishes under a run at another hour."""
        last_expired = (date.today() - timedelta(self._days)).isoformat()
        for file in self._folder.glob("*"):
            if (own := _OWN_FILE.fullmatch(file.name)) and own["day"] <= last_expired:
                file.unlink(missing_ok=True)


def _absolute(name: str) -> str:
    is_folder = name not in BUILT_IN_DETECTORS and Path(name).is_dir()
    return str(Path(name).absolute()) if is_folder else name
