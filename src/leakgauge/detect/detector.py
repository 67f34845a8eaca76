"""The detection pipeline: normalize, run the model and the rules, apply the settings, and merge the spans."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from leakgauge.detect.conflicts import drop_generic_identifiers, drop_unsuspected_codes, resolve_conflicts
from leakgauge.detect.corrections import correct
from leakgauge.detect.corrections.boundaries import cut_at_delimiters
from leakgauge.detect.corrections.harmless import drop_harmless
from leakgauge.detect.corrections.look_alikes import drop_unlikely_names
from leakgauge.detect.corrections.names import join_names, split_names, without_title
from leakgauge.detect.corrections.qualifiers import add_qualifiers, find_facts
from leakgauge.detect.custom import CustomPattern, ValueList
from leakgauge.detect.fields.values import FieldValues
from leakgauge.detect.mentions import Value, Values, find_mentions, values_of
from leakgauge.detect.model_names import DEFAULT
from leakgauge.detect.recognizers import RECOGNIZERS
from leakgauge.detect.settings import DetectorSettings
from leakgauge.detect.structure import Structure
from leakgauge.detect.thresholds import Thresholds
from leakgauge.model.body import Body
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import OTHER, Scope, canonical, root
from leakgauge.model.policies import STRICT
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.plugins import DetectorPlugin
from leakgauge.text.ages import find_top_ages
from leakgauge.text.exemptions import in_scope
from leakgauge.text.fields.pieces import Piece, pieces_of
from leakgauge.text.patterns import CERTAIN, RecognizerGroup
from leakgauge.text.view import NormalizedView

RULES = "rules"
_RECOGNIZERS = RecognizerGroup(RECOGNIZERS)


class Found(NamedTuple):
    spans: list[Span]
    near_misses: list[Span]
    """What the model scored below its threshold. They are not masked, and inform the estimate."""


class DetectionPipeline:
    """Loads its model on first use. Safe to share between threads.

    A plug-in takes the place of the model and the recognizers. The scope and the user's lists and patterns still apply.
    """

    version = "7"
    """Raise it when a rule changes what is detected."""

    def __init__(self, settings: DetectorSettings, plugin: DetectorPlugin | None = None) -> None:
        self._settings = settings
        self._plugin = plugin
        self._model = None if plugin or settings.detector == RULES else settings.detector
        self._recognizers = RecognizerGroup(()) if plugin else _RECOGNIZERS
        self._scope = settings.scope
        self._thresholds = Thresholds(settings)
        self._splits_names = self._scope.splits_names or Scope(tuple(self._thresholds.configured)).splits_names
        self._patterns = [
            CustomPattern(self._label(name), pattern)
            for name, patterns in settings.patterns.items()
            for pattern in patterns
        ]
        self._allow = ValueList({OTHER: settings.allow})
        self._deny = ValueList(settings.deny if isinstance(settings.deny, dict) else {OTHER: settings.deny})

    @property
    def labels(self) -> tuple[str, ...]:
        """All that its own model and rules can find, whatever the scope."""
        if self._model is None:
            return rule_labels(self._settings)
        from leakgauge.detect.classifier import describe_classifier

        model_labels = map(self._label, describe_classifier(self._model).labels)
        return tuple(sorted({*rule_labels(self._settings), *model_labels}))

    @property
    def is_bundled(self) -> bool:
        return self._model == DEFAULT

    @property
    def revision(self) -> str:
        if self._model is None:
            return RULES
        from leakgauge.detect.classifier import describe_classifier

        return describe_classifier(self._model).revision

    @property
    def identity(self) -> list[str]:
        """What caches and the history know it by."""
        return [self.version, *([self._plugin.name, self._plugin.version] if self._plugin else [self.revision])]

    def detect(self, texts: Sequence[str]) -> list[list[Span]]:
        """For each text, sorted and disjoint spans."""
        return [found.spans for found in self.examine(texts)]

    def examine(self, texts: Sequence[str]) -> list[Found]:
        return self.examine_bodies(list(map(read_body, texts)), [()] * len(texts))

    def examine_bodies(
        self, bodies: Sequence[Body], proposed: Sequence[Sequence[Span]], *, nested: bool = False
    ) -> list[Found]:
        """`proposed` holds another detector's spans. A plug-in gets a cell as it is, and only `nested` rows decoded."""
        pieces = list(map(pieces_of, bodies))
        views = [NormalizedView(piece.text) for own in pieces for piece in own]
        by_model = zip(views, self._ask_model(views), strict=True)
        by_plugin = self._ask_plugin([body.text if nested else body.source for body in bodies])
        found = []
        for body, own, plugin_spans, more in zip(bodies, pieces, by_plugin, proposed, strict=True):
            others = [*(plugin_spans if nested else body.clip(plugin_spans)), *body.clip(more)]
            if body.is_structured:
                found.append(self._in_fields(body, zip(own, by_model, strict=False), others))
            else:
                view, model = next(by_model)
                found.append(Found(self._final_spans(body.text, view, model, others), model.near_misses))
        return found

    def _in_fields(
        self, body: Body, by_model: Iterable[tuple[Piece, tuple[NormalizedView, Found]]], extra: list[Span]
    ) -> Found:
        values = FieldValues(body)
        found: list[Span] = []
        near_misses: list[Span] = []
        streams: list[tuple[Piece, NormalizedView, Found]] = []
        known: list[Value] = []
        for piece, (view, model) in by_model:
            near_misses += values.in_data(piece.to_whole(model.near_misses))
            if piece.is_stream:
                streams.append((piece, view, model))
                known += values_of(view, map(view.from_original, self._final_spans(piece.text, view, model, ())))
            else:
                found += values.in_data(piece.to_whole(map(view.to_original, model.spans)))
        model = Found(list(map(values.view.from_original, found)), near_misses)
        spans = self._final_spans(body.text, values.view, model, values.in_data(extra), values, known)
        everywhere = Values([*known, *values_of(values.view, map(values.view.from_original, spans))] if streams else ())
        for piece, view, model in streams:
            spans += piece.to_whole(self._final_spans(piece.text, view, model, (), known=everywhere.within(view)))
        return Found(values.finish(spans), list(map(body.to_source, near_misses)))

    def _ask_plugin(self, texts: Sequence[str]) -> list[list[Span]]:
        if self._plugin is None:
            return [[] for _ in texts]
        return [
            [span for span in spans if span.score >= self._thresholds.for_label(self._label(span.label), 0)]
            for spans in self._plugin.detect(texts)
        ]

    def _ask_model(self, views: Sequence[NormalizedView]) -> list[Found]:
        if self._model is None:
            return [Found([], []) for _ in views]
        from leakgauge.detect.classifier import load_classifier

        model = load_classifier(self._model)
        lowest = min([model.threshold, *self._thresholds.configured.values()])
        for_names = tuple(self._thresholds.for_faint_names(view.text, model.name_threshold) for view in views)
        predictions = model.predict([view.text for view in views], lowest, self._scope, for_names)
        return [
            Found(
                self._correct_and_filter(view, drop_unlikely_names(view, found, lowest), model.threshold, faintest),
                [view.to_original(span) for span in (*near_misses, *found) if span.score < lowest],
            )
            for view, faintest, (found, near_misses, _) in zip(views, for_names, predictions, strict=True)
        ]

    def _correct_and_filter(
        self, view: NormalizedView, spans: Iterable[Span], default: float, for_names: float
    ) -> list[Span]:
        corrected = self._split_names_if_wanted(view, correct(view, map(self._relabel, spans)))
        return [
            span
            for span in corrected
            if span.score
            >= self._thresholds.for_label(span.label, for_names if root(span.label) == "person" else default)
        ]

    def _final_spans(
        self,
        text: str,
        view: NormalizedView,
        model: Found,
        extra: Sequence[Span],
        fields: FieldValues | None = None,
        known: Sequence[Value] = (),
    ) -> list[Span]:
        custom = [span for pattern in self._patterns for span in pattern.find(text, view)]
        structure = Structure(view.text)
        matches = structure.cut_out_of(self._recognizers.find(view))
        if self.is_bundled:
            matches = drop_unsuspected_codes(matches, [*model.spans, *map(view.from_original, model.near_misses)])
        if fields:
            matches = fields.admit([*matches, *(() if self._plugin else fields.announced_by_keys())])
        spans = self._merge_with_rules(view, structure.cut_out_of(model.spans), matches, custom)
        spans += self._split_names_if_wanted(view, (view.from_original(self._relabel(span)) for span in extra))
        spans += self._top_ages(view, spans)
        if self._scope.policy.name == STRICT.name and self._model:
            spans = list(add_qualifiers(view, [*spans, *filterfalse(SpanIndex(spans).holds, find_facts(view))]))
        spans = self._within_scope(view, spans, set(custom))
        allowed = SpanIndex(self._allow.find(view))
        if allowed and not self._splits_names:
            spans = _with_whole_names(view, spans)  # allowing Paris must not unmask half of Paris Hilton
        spans = [span for span in spans if not allowed.holds(without_title(view.text, span))]
        mentions = [one for one in structure.cut_out_of(find_mentions(view, spans, known)) if not allowed.holds(one)]
        spans += fields.admit(mentions, found_elsewhere=True) if fields else mentions
        # A denied value is masked even where the scope leaves its label out.
        spans = resolve_overlaps([*spans, *map(self._relabel, self._deny.find(view))])
        if not self._splits_names:
            spans = join_names(view.text, spans)
        parts = (part for span in spans for part in view.to_original_parts(span))
        return resolve_overlaps(cut_at_delimiters(text, parts))

    def _top_ages(self, view: NormalizedView, found: Sequence[Span]) -> list[Span]:
        """Safe Harbor would keep the "two" of "ninety-two", and a whole `relationship` such as "93-year-old aunt"."""
        safe_harbor = self._scope.policy.safe_harbor
        if not safe_harbor:  # only an age that was found in part is completed
            found = [span for span in found if span.label == "age" and not view.text[span.start : span.end].isdigit()]
            if self._plugin or not found:
                return []
        ages = [Span(*place, "age") for place in find_top_ages(view.text)]
        return ages if safe_harbor and not self._plugin else list(filter(SpanIndex(found).touching, ages))

    def _within_scope(self, view: NormalizedView, spans: Sequence[Span], custom: set[Span]) -> list[Span]:
        """The user's own patterns extend the policy."""
        by_labels = Scope(self._scope.labels)
        # Half of a private name may be a famous one.
        named = _with_whole_names(view, spans) if self._scope.policy.spares_public else ()
        private = SpanIndex(one for one in named if one.label == "person" and self._has_to_go(view, one))
        wanted = [
            span
            for span in spans
            if self._has_to_go(view, span)
            or (span in custom and by_labels.admits(span.label))
            or (root(span.label) == "person" and self._scope.admits(span.label) and private.holds(span))
        ]
        if not self._scope.policy.safe_harbor:
            return wanted
        # The 2004 of "MRN 2004" goes because it may be no year, so any other label says better what it is.
        by_value = {span for span in wanted if in_scope(self._scope, span.label, view.text[span.start : span.end])}
        labelled_better = SpanIndex(by_value)
        return [span for span in wanted if span in by_value or not labelled_better.holds(span)]

    def _has_to_go(self, view: NormalizedView, span: Span) -> bool:
        return in_scope(self._scope, span.label, view.text, span.start, span.end)

    def _merge_with_rules(
        self, view: NormalizedView, model_spans: list[Span], matches: list[Span], custom: list[Span]
    ) -> list[Span]:
        matches = self._split_names_if_wanted(view, matches)
        passing = [span for span in matches if span.score >= self._thresholds.for_rules(span.label)]
        certain = [*custom, *(span for span in passing if span.score >= CERTAIN)]
        uncertain = [*model_spans, *(span for span in passing if span.score < CERTAIN)]
        if not uncertain:
            return certain
        uncertain = drop_harmless(view, drop_generic_identifiers(uncertain, [*custom, *matches]), [*custom, *matches])
        return [*certain, *resolve_conflicts(view.text, uncertain, SpanIndex(certain), self._scope)]

    def _split_names_if_wanted(self, view: NormalizedView, spans: Iterable[Span]) -> list[Span]:
        return split_names(view.text, list(spans)) if self._splits_names else list(spans)

    def _relabel(self, span: Span) -> Span:
        return Span(span.start, span.end, self._label(span.label), span.score)

    def _label(self, name: str) -> str:
        return canonical(name, self._settings.label_aliases)


def _with_whole_names(view: NormalizedView, spans: Sequence[Span]) -> list[Span]:
    names = join_names(view.text, resolve_overlaps(span for span in spans if root(span.label) == "person"))
    return [*names, *(span for span in spans if root(span.label) != "person")]


def rule_labels(settings: DetectorSettings) -> tuple[str, ...]:
    """What can be found with no model. Names and cities are left out: rules find only those that a cue announces."""
    denied = settings.deny if isinstance(settings.deny, dict) else [OTHER] * bool(settings.deny)
    custom = (canonical(name, settings.label_aliases) for name in (*settings.patterns, *denied))
    return tuple(sorted({*custom, *(label for recognizer in RECOGNIZERS for label in recognizer.labels)}))
