"""What a user's own detector or judge has to provide, and the checks on what it returns."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from numbers import Integral, Real
from typing import Any, ClassVar, Protocol, Self, runtime_checkable
from weakref import WeakValueDictionary

from leakgauge.errors import RecordError, SettingsError, TransientError, describe_foreign
from leakgauge.model.outcomes import Candidate
from leakgauge.model.spans import Span

DETECTOR_GROUP = "leakgauge.detectors"
JUDGE_GROUP = "leakgauge.judges"


@runtime_checkable
class Detector(Protocol):
    """Finds the spans to hide. It may list labels of its own, which leakgauge does not know, in `labels`."""

    @property
    def version(self) -> str:
        """Its identity in caches and baselines. Change it whenever the results may change."""

    def detect(self, texts: Sequence[str], /) -> Iterable[Iterable[Span]]:
        """The spans of each text, in the texts' order. Raise on a failure: an empty list means nothing to hide."""


@runtime_checkable
class Judge(Protocol):
    """Lists the sensitive values of the original texts. It may list labels of its own in `labels`, too."""

    @property
    def version(self) -> str:
        """Its identity in caches and baselines. Change it whenever the results may change."""

    def find(self, texts: Sequence[str], /) -> Iterable[Iterable[Candidate]]:
        """The values of each text, in the texts' order. Raise on a failure: an empty list means nothing can leak."""


def installed_plugins(group: str) -> list[str]:
    """The names of the entry points in this group. None of them is imported."""
    return sorted(entry_points(group=group).names)


# A script that was turned into a plug-in may call sys.exit, which would end the command with status 0.
_FAILURES = (Exception, SystemExit)
_loading = threading.Lock()
_loaded: dict[tuple[str, str], Any] = {}
_locks_by_object_id: WeakValueDictionary[int, threading.Lock] = WeakValueDictionary()


class _RetryableError(RecordError):
    transient = True


class _UnreachableError(_RetryableError):
    whole_batch = True


class _Plugin:
    """A plug-in is called by one thread at a time, so it need not be thread-safe."""

    role: ClassVar[str]
    group: ClassVar[str]
    method: ClassVar[str]

    def __init__(self, implementation: Any, name: str | None = None) -> None:
        self.name = name or type(implementation).__name__
        self.version: str = getattr(implementation, "version", "")
        if not (isinstance(self.version, str) and self.version.strip()):
            raise SettingsError(f"The {self.role} {self.name!r} needs a `version`: a string that is not empty.")
        if isinstance(implementation, type) or not callable(getattr(implementation, self.method, None)):
            raise SettingsError(f"The {self.role} {self.name!r} must be an object with a method `{self.method}`.")
        labels = getattr(implementation, "labels", ())
        if isinstance(labels, str) or not (isinstance(labels, Collection) and all(map(_is_label, labels))):
            raise SettingsError(f"The `labels` of the {self.role} {self.name!r} must be a list of names.")
        self.labels: tuple[str, ...] = tuple(labels)
        self.implementation = implementation
        self._is_installed = name is not None
        self._lock = _locks_by_object_id.setdefault(id(implementation), threading.Lock())

    @classmethod
    def installed(cls, name: str, version: str | None = None) -> Self:
        """The entry point of this name, loaded once in each process."""
        with _loading:
            if (cls.group, name) not in _loaded:
                _loaded[cls.group, name] = cls(_load(cls, name), name)
        plugin: Self = _loaded[cls.group, name]
        if version not in (None, plugin.version):  # its results would be cached under the wrong version
            raise SettingsError(f"A worker has version {plugin.version} of the {cls.role} {name!r}, not {version}.")
        return plugin

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[object, ...]]:
        """A Dask worker loads its own copy of an entry point."""
        if not self._is_installed:
            return type(self), (self.implementation,)
        return type(self).installed, (self.name, self.version)

    def _call(self, texts: Sequence[str]) -> list[list[Any]]:
        try:
            with self._lock:
                results = [_as_list(found) for found in getattr(self.implementation, self.method)(list(texts))]
        except _FAILURES as error:
            problem = _error_type(error)(f"the {self.role} {self.name} raised {describe_foreign(error)}")
        else:
            if len(results) == len(texts):
                return results
            problem = self._rejection("another number of results than it was given texts")
        raise problem  # outside the handler, so that the plug-in's own message does not travel as its context

    def _rejection(self, returned: str) -> RecordError:
        return RecordError(f"the {self.role} {self.name} returned {returned}")


class DetectorPlugin(_Plugin):
    role, group, method = "detector", DETECTOR_GROUP, "detect"

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        found = zip(texts, self._call(texts), strict=True)
        return [[self._checked(span, text) for span in spans] for text, spans in found]

    def _checked(self, span: object, text: str) -> Span:
        if not (isinstance(span, Span) and _is_label(span.label)):
            raise self._rejection("something other than a Span with a label")
        if not (_all_instances(Integral, span.start, span.end) and 0 <= span.start < span.end <= len(text)):
            raise self._rejection("a span that is empty or lies outside the text")
        if not (_all_instances(Real, span.score) and 0 <= span.score <= 1):
            raise self._rejection("a score outside 0 to 1")
        return Span(int(span.start), int(span.end), span.label, float(span.score))


class JudgePlugin(_Plugin):
    role, group, method = "judge", JUDGE_GROUP, "find"

    def find(self, texts: Sequence[str]) -> list[list[Candidate]]:
        return [[self._checked(candidate) for candidate in candidates] for candidates in self._call(texts)]

    def _checked(self, candidate: object) -> Candidate:
        if not (isinstance(candidate, Candidate) and _is_label(candidate.label)):
            raise self._rejection("something other than a Candidate with a label")
        if not _all_instances(str, candidate.value, candidate.reasoning):
            raise self._rejection("a value or a reasoning that is not a string")
        return candidate


@dataclass(frozen=True)
class Plugins:
    """What takes the place of the bundled detector, and of the embedded judge."""

    detector: DetectorPlugin | None = None
    judge: JudgePlugin | None = None

    @property
    def are_one_object(self) -> bool:
        return bool(self.detector and self.judge and self.detector.implementation is self.judge.implementation)


def _as_list(found: Any) -> list[Any]:
    if isinstance(found, str | bytes | Mapping):  # an empty one would read as nothing found
        raise TypeError
    return list(found)


def _error_type(error: BaseException) -> type[RecordError]:
    if isinstance(error, TransientError | ConnectionError):
        return _UnreachableError
    return _RetryableError if isinstance(error, TimeoutError) else RecordError


def _load(kind: type[_Plugin], name: str) -> Any:
    """An entry point names the object itself, or a class or function that makes it without arguments."""
    matches = entry_points(group=kind.group, name=name)
    if len({one.value for one in matches}) != 1:
        raise SettingsError(f"{'Several' if matches else 'No'} installed packages provide the {kind.role} {name!r}.")
    try:
        target = matches[name].load()
        is_factory = isinstance(target, type) or (callable(target) and not hasattr(target, kind.method))
        implementation = target() if is_factory else target
    except _FAILURES as error:
        missing = f" (it needs {error.name})" if isinstance(error, ModuleNotFoundError) else ""
        problem = f"The {kind.role} {name!r} could not be loaded: {describe_foreign(error)}{missing}."
    else:
        return implementation
    raise SettingsError(problem)


def _all_instances(kind: type, *values: object) -> bool:
    return all(isinstance(value, kind) for value in values)


def _is_label(label: object) -> bool:
    return isinstance(label, str) and any(map(str.isalnum, label))
