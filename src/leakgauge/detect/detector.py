"""The detector. The model reads a batch of texts, and `_final_spans` takes each through the other stages in turn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from leakgauge.detect.allow import AllowedPlaces, AllowList
from leakgauge.detect.conflicts import drop_unsuspected_codes, resolve_conflicts
from leakgauge.detect.corrections import correct_model_spans, correct_uncertain_spans
from leakgauge.detect.corrections.boundaries import cut_at_delimiters
from leakgauge.detect.corrections.cells import look_again
from leakgauge.detect.corrections.names import join_names, split_names, with_whole_names, without_title
from leakgauge.detect.custom import CustomRules
from leakgauge.detect.fields import FieldValues
from leakgauge.detect.mentions import Value, Values, find_mentions, values_of
from leakgauge.detect.model_names import DEFAULT
from leakgauge.detect.policy import top_ages, with_facts, within_scope
from leakgauge.detect.recognizers import RECOGNIZERS
from leakgauge.detect.settings import DetectorSettings
from leakgauge.detect.structure import Structure
from leakgauge.detect.thresholds import Thresholds, drop_unlikely_names, faintest_name
from leakgauge.model.body import Body
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import Scope, canonical, root
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.plugins import DetectorPlugin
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

    version = "9"
    """Raise it when a rule changes what is detected."""

    def __init__(self, settings: DetectorSettings, plugin: DetectorPlugin | None = None) -> None:
        self.custom = CustomRules(settings)
        self.allow = AllowList(settings.allow)
        self._plugin = plugin
        self._model = None if plugin or settings.detector == RULES else settings.detector
        self.is_bundled = self._model == DEFAULT
        self._aliases = settings.label_aliases
        self._scope = settings.scope
        self._thresholds = Thresholds(settings)
        self._splits_names = self._scope.splits_names or Scope(tuple(self._thresholds.configured)).splits_names

    @property
    def labels(self) -> tuple[str, ...]:
        """All that its own model and rules can find, whatever the scope.

        Without a model, names and cities are left out: rules find only those that a cue announces.
        """
        labels = self.custom.labels.union(*(recognizer.labels for recognizer in RECOGNIZERS))
        if self._model:
            from leakgauge.detect.classifier import describe_classifier

            labels.update(canonical(name, self._aliases) for name in describe_classifier(self._model).labels)
        return tuple(sorted(labels))

    @property
    def identity(self) -> list[str]:
        """What caches and the history know it by."""
        if self._plugin:
            return [self.version, self._plugin.name, self._plugin.version]
        if self._model is None:
            return [self.version, RULES]
        from leakgauge.detect.classifier import describe_classifier

        return [self.version, describe_classifier(self._model).revision]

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

    def _final_spans(
        self,
        text: str,
        view: NormalizedView,
        model: Found,
        extra: Sequence[Span],
        fields: FieldValues | None = None,
        known: Sequence[Value] = (),
    ) -> list[Span]:
        """`extra` holds a plug-in's or an LLM's spans, and `known` the values of another part of the record."""
        structure, allowed = Structure(view.text), self.allow.places(text, view)
        custom = self.custom.matches(text, view)
        matches = self._ask_recognizers(view, structure, model, fields)
        spans = self._merge(view, structure.cut_out_of(model.spans), matches, custom)
        spans += self._split_names_if_wanted(view, (view.from_original(self._relabel(span)) for span in extra))
        spans = self._apply_policy(view, spans, custom)
        spans = self._drop_allowed(view, spans, allowed)
        mentions = allowed.drop_from(structure.cut_out_of(find_mentions(view, spans, known)))
        spans += fields.admit(mentions, found_elsewhere=True) if fields else mentions
        spans += self.custom.denied(view)  # even where the scope leaves their label out
        return self._as_masks(text, view, spans)

    def _ask_model(self, views: Sequence[NormalizedView]) -> list[Found]:
        if self._model is None:
            return [Found([], []) for _ in views]
        from leakgauge.detect.classifier import load_classifier

        model = load_classifier(self._model)
        lowest = min([model.threshold, *self._thresholds.configured.values()])
        for_names = tuple(faintest_name(view.text, model.name_threshold, is_bundled=self.is_bundled) for view in views)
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
        def threshold(label: str) -> float:
            return self._thresholds.for_label(label, for_names if root(label) == "person" else default)

        corrected = correct_model_spans(view, list(map(self._relabel, spans)))
        if self.is_bundled:
            corrected = look_again(view.text, corrected, self._every_guess)
        return [span for span in self._split_names_if_wanted(view, corrected) if span.score >= threshold(span.label)]

    def _every_guess(self, texts: list[str]) -> list[list[Span]]:
        from leakgauge.detect.classifier import load_classifier

        return [[*found, *faint] for found, faint, _ in load_classifier(DEFAULT).predict(texts, scope=self._scope)]

    def _ask_plugin(self, texts: Sequence[str]) -> list[list[Span]]:
        if self._plugin is None:
            return [[] for _ in texts]
        return [
            [span for span in spans if span.score >= self._thresholds.for_label(self._relabel(span).label, 0)]
            for spans in self._plugin.detect(texts)
        ]

    def _ask_recognizers(
        self, view: NormalizedView, structure: Structure, model: Found, fields: FieldValues | None
    ) -> list[Span]:
        if self._plugin:
            return []
        matches = structure.cut_out_of(_RECOGNIZERS.find(view))
        if self.is_bundled:
            matches = drop_unsuspected_codes(matches, [*model.spans, *map(view.from_original, model.near_misses)])
        if fields:
            matches = fields.admit([*matches, *fields.announced_by_keys()])
        return self._split_names_if_wanted(view, matches)

    def _merge(self, view: NormalizedView, by_model: list[Span], matches: list[Span], custom: list[Span]) -> list[Span]:
        passing = [span for span in matches if span.score >= self._thresholds.for_rules(span.label)]
        certain = [*custom, *(span for span in passing if span.score >= CERTAIN)]
        uncertain = [*by_model, *(span for span in passing if span.score < CERTAIN)]
        uncertain = correct_uncertain_spans(view, uncertain, [*custom, *matches])
        return [*certain, *resolve_conflicts(view.text, uncertain, SpanIndex(certain), self._scope)]

    def _apply_policy(self, view: NormalizedView, spans: list[Span], custom: list[Span]) -> list[Span]:
        spans = [*spans, *top_ages(view, spans, self._scope, by_plugin=bool(self._plugin))]
        if self._scope.policy.masks_qualifiers and self._model:
            spans = with_facts(view, spans)
        return within_scope(view, spans, self._scope, set(custom))

    def _drop_allowed(self, view: NormalizedView, spans: list[Span], allowed: AllowedPlaces) -> list[Span]:
        if allowed and not self._splits_names:
            spans = with_whole_names(view.text, spans)  # allowing Paris must not unmask half of Paris Hilton
        return allowed.drop_from(spans, [without_title(view.text, span) for span in spans])

    def _as_masks(self, text: str, view: NormalizedView, spans: list[Span]) -> list[Span]:
        """Sorted and disjoint, in the offsets of `text`, and each inside its line and its cell."""
        spans = resolve_overlaps(spans)
        if not self._splits_names:
            spans = join_names(view.text, spans)
        parts = (part for span in spans for part in view.to_original_parts(span))
        return resolve_overlaps(cut_at_delimiters(text, parts))

    def _in_fields(
        self, body: Body, by_model: Iterable[tuple[Piece, tuple[NormalizedView, Found]]], extra: list[Span]
    ) -> Found:
        """A body's fields are read as one text, and each stream alone. What either holds is looked for in the other."""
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
        known += values_of(values.view, map(values.view.from_original, spans if streams else ()))
        everywhere = Values(reversed(known))
        for piece, view, model in streams:
            mentioned = [value for value, _, _ in everywhere.find_in(view)]
            spans += piece.to_whole(self._final_spans(piece.text, view, model, (), known=mentioned))
        return Found(values.finish(spans), list(map(body.to_source, near_misses)))

    def _split_names_if_wanted(self, view: NormalizedView, spans: Iterable[Span]) -> list[Span]:
        return split_names(view.text, list(spans)) if self._splits_names else list(spans)

    def _relabel(self, span: Span) -> Span:
        return Span(span.start, span.end, canonical(span.label, self._aliases), span.score)
