"""The verdict's sentences, for a reader who knows no machine learning."""

from collections import Counter
from collections.abc import Iterator, Mapping

from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.gates import leak_floor
from leakgauge.measure.metrics import RunMetrics
from leakgauge.model.labels import root
from leakgauge.model.metrics import Provenance
from leakgauge.model.policies import POLICIES
from leakgauge.text.languages import PROFILES
from leakgauge.text.wording import counted, listed, percent, percent_range

_WITH_FACTS = next(policy for policy in POLICIES.values() if policy.hides_all_facts)
_TOPICS = {"relationship": "family", "occupation": "work", "finance": "money", "offence": "offences", "event": "events"}
_PUBLIC_TOPICS = {
    "person": "widely known people",
    "url": "public URLs",
    "location": "places",
    "organization": "organizations",
    "date": "dates",
    "amount": "amounts",
}
_MOST_NAMED = 4
_SMALLEST_LANGUAGE_SHARE = 0.02


def headline(metrics: RunMetrics) -> str:
    if metrics.table_alone:
        return metrics.table_alone.headline
    hidden, interval = metrics.estimate.hidden, metrics.estimate.interval
    if hidden is None:
        return "There is no estimate of how much is hidden"
    subject = "the identifiers" if metrics.setup.labels is None else "the identifiers that were looked for"
    spread = f" (likely {percent_range(interval)})" if interval else ""
    return f"About {percent(hidden)} of {subject} are hidden{spread}"


def covers(metrics: Provenance) -> str:
    """Empty unless the run is incremental."""
    if not (rows := metrics.incremental):
        return ""
    own = f"The output and every figure cover only this incremental run's {counted(rows.processed, 'row')}"
    kinds = f"{rows.new:,} new, {rows.changed:,} changed and {rows.retried:,} tried again"
    first = f"{own}: {kinds}." if rows.processed else "No row is new or changed since the series' last finished run."
    return f"{first} Left out: {rows.unchanged:,} unchanged, and {rows.deleted:,} deleted from the source."


def looked_for(metrics: RunMetrics) -> str:
    setup = metrics.setup
    if setup.labels:
        parts = [f"Only {listed(map(_words, setup.labels))}."]
    else:
        parts = [f"{POLICIES[setup.policy].looks_for} (policy `{setup.policy}`)."]
    languages = [
        f"{percent(share)} {PROFILES[code].name if code in PROFILES else 'unidentified'}"
        + " (not supported)" * (code in metrics.unsupported_languages)
        for code, share in metrics.languages.items()
        if share >= _SMALLEST_LANGUAGE_SHARE
    ]
    if languages:
        parts.append(f"The text is {listed(languages)}.")
    return " ".join(parts)


def still_readable(metrics: RunMetrics) -> str:
    return " ".join(_still_readable(metrics))


def left_on_purpose(metrics: RunMetrics) -> str:
    """Empty where the judge saw nothing outside the scope."""
    setup, left = metrics.setup, metrics.estimate.left_by_policy
    policy = POLICIES[setup.policy]
    if policy.spares_public and not setup.labels:
        public = Counter(_PUBLIC_TOPICS.get(root(label), label) for label in Counter(left).elements())
        return _remain(public, f"the policy `{policy.name}` leaves {{}} on purpose", "mention") if public else ""
    only_strict = policy.keeps.union(() if policy.hides_all_facts else _WITH_FACTS.requires)
    by_policy = {label: count for label, count in left.items() if label in only_strict}
    others = {label: count for label, count in left.items() if label not in only_strict}
    strict = f"`{_WITH_FACTS.name}` without `labels`" if setup.labels else f"`{_WITH_FACTS.name}`"
    cause = "`labels` leaves" if setup.labels else "the policy leaves"
    groups = ((by_policy, f"{strict} would hide {{}}"), (others, f"{cause} {{}} out"))
    return " ".join(_remain(counts, remedy) for counts, remedy in groups if any(counts.values()))


def evidence(metrics: RunMetrics) -> str:
    estimate, records = metrics.estimate, metrics.records
    read = "all" if records.judged == records.total > 1 else f"{records.judged:,} of" if records.judged else "none of"
    parts = [f"The judge, an automatic second check, read {read} {counted(records.total, 'record')}."]
    if estimate.hidden is not None:
        parts.insert(0, _basis(estimate, metrics))
        if estimate.reason:
            parts.append(f"The range is wider than usual, because {estimate.reason}.")
    return " ".join(parts)


def next_step(metrics: RunMetrics, folder: str) -> str:
    steps = []
    if metrics.gates.is_open:
        steps.append("Hold the output back until a review has settled this.")
    elif metrics.gates.failed:
        steps.append("Do not share the output yet.")
    if metrics.failures:
        steps.append("Fix the failures that are listed below, and run again.")
    has_leaks = metrics.estimate.known_leaks or metrics.coverage.remaining.total
    purpose = "To see the leaks and correct them" if has_leaks else "To check a sample yourself"
    if metrics.gates.is_open:
        purpose = "To read more" if metrics.review and metrics.review.sample else "To read a sample"
    if not metrics.table_alone:
        steps.append(f"{purpose}, run `leakgauge review RUN`, where RUN is {folder}.")
    if leak_floor(metrics.gates) is None and metrics.estimate.interval:
        steps.append("Set --min-hidden to have a run fail when too much is left.")
    if metrics.risk.table and metrics.risk.table.k and not limits_groups(metrics):
        steps.append("Set --min-k to have a run fail when a group is too small.")
    return " ".join(steps)


def limits_groups(metrics: RunMetrics) -> bool:
    return any(verdict.gate == "min_k" for verdict in metrics.gates.verdicts)


def _still_readable(metrics: RunMetrics) -> Iterator[str]:
    estimate, coverage = metrics.estimate, metrics.coverage
    if estimate.leaks is not None:
        yield _estimated_leaks(estimate, estimate.leaks)
    else:
        yield "How many is not known" + (f", because {estimate.reason}." if estimate.reason else ".")
    if known := estimate.known_leaks:
        source = "The identifiers marked in advance show" if known == metrics.gold_leaks else "The checks show"
        yield f"{source} {counted(known, 'leak')} for certain{_gold_leaks_by_label(metrics)}."
    if changed := estimate.corrected_records:
        when = "after" if metrics.review and metrics.review.is_recounted else "before"
        yield f"This is {when} the review's corrections, which changed {counted(changed, 'record')}."
    remaining = coverage.remaining
    if remaining.total:
        yield f"A second check points to {counted(remaining.total, 'value')} in {counted(remaining.records, 'record')}."
    if coverage.repaired:
        yield f"This is after repair, which masked {counted(coverage.repaired, 'value')} that this check had found."


def _estimated_leaks(estimate: Estimate, leaks: int) -> str:
    fewest, most = estimate.leaks_interval or (leaks, leaks)
    if not most:
        return "None of the identifiers that were checked."
    amount = counted(leaks, "identifier")
    if fewest < most:
        amount = f"About {amount} (likely {fewest:,} to {most:,})" if leaks else f"Up to {counted(most, 'identifier')}"
    parts = (
        (estimate.direct.leaks, "direct, such as names or contact details"),
        (estimate.indirect.leaks, "indirect, such as places or dates"),
    )
    kinds = [f"{count:,} {kind}" for count, kind in parts if count is not None]
    link = ":" if sum(count or 0 for count, _ in parts) == leaks else ", among them"
    return f"{amount}{link} {', and '.join(kinds)}." if leaks and kinds else f"{amount}."


def _gold_leaks_by_label(metrics: RunMetrics) -> str:
    """The scores by label include repaired spans and failed records, so they serve only where there are none."""
    by_label = metrics.scores.hidden_by_label if metrics.scores else {}
    leaks = Counter[str]()
    for label, row in by_label.items():
        leaks[root(label)] += round(row.spans * (1 - row.hidden))
    if leaks.total() != metrics.estimate.known_leaks:
        return ""
    named = [f"{_words(label)} {count:,}" for label, count in (+leaks).most_common()]
    return f" ({', '.join(named[:_MOST_NAMED])}{', and others' * (len(named) > _MOST_NAMED)})"


def _remain(counts: Mapping[str, int], remedy: str, noun: str = "detail") -> str:
    total = sum(counts.values())
    topics = [_TOPICS.get(label, _words(label)) for label, _ in (+Counter(counts)).most_common()]
    if len(topics) > _MOST_NAMED:
        topics[_MOST_NAMED - 1 :] = ["the like"]
    verb, pronoun = ("remains", "it") if total == 1 else ("remain", "them")
    return f"{counted(total, noun)} of {listed(topics, 'or')} {verb}; {remedy.format(pronoun)}."


def _basis(estimate: Estimate, metrics: RunMetrics) -> str:
    passages = counted(estimate.passages or 0, "passage")
    source = {
        "model": "how sure the models were and how they did on other text, not on a person's reading",
        "known_values": "how sure the models were, and on how often they found your typed columns' values unaided",
        "review": f"a review of {estimate.sample_size or 0:,} of {passages} (method: {estimate.method})",
        "gold": f"the identifiers marked in advance in {counted(metrics.records.labelled, 'record')}",
    }
    others = " Any kind that is not marked there is left to the models." * (estimate.basis == "gold")
    return f"The estimate rests on {source[estimate.basis]}.{others}"


def _words(label: str) -> str:
    return label.replace("_", " ")
