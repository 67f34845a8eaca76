"""Several audited outputs, side by side."""

from collections.abc import Mapping

from leakgauge.core.figures import Json


def rank_outputs(outputs: Mapping[str, Json]) -> Json:
    """Best verified coverage first. An output with records that went unjudged ranks below any without."""

    def standing(name: str) -> tuple[bool, float, str]:
        coverage = outputs[name]["verified_coverage"]
        return count_unjudged(outputs[name]) > 0, 1 if coverage is None else -coverage, name

    verdicts = [
        verdict | {"gate": f"{name}: {verdict['gate']}"}
        for name, metrics in outputs.items()
        for verdict in metrics["gates"]["verdicts"]
    ]
    decided = [verdict["passed"] for verdict in verdicts if verdict["passed"] is not None]
    return {
        "ranking": [_row(rank, name, outputs[name]) for rank, name in enumerate(sorted(outputs, key=standing), 1)],
        "gates": {"passed": all(decided) if decided else None, "verdicts": verdicts},
        "outputs": dict(outputs),
    }


def count_unjudged(metrics: Json) -> int:
    return int(metrics["records"]["failed"] + metrics["records"]["unjudged"])


def each_output(metrics: Json) -> dict[str, Json]:
    """The metrics of each output by its name, which is empty where there is just one."""
    outputs: dict[str, Json] = metrics.get("outputs", {"": metrics})
    return outputs


def has_failures(metrics: Json) -> bool:
    return any(output["failures"] for output in each_output(metrics).values())


def _row(rank: int, name: str, metrics: Json) -> Json:
    scores = metrics["scores"]
    return {
        "rank": rank,
        "output": name,
        "verified_coverage": metrics["verified_coverage"],
        "entity_coverage": metrics["entity_coverage"],
        "leaked": metrics["coverage"]["counts"]["leaked"] if metrics["records"]["judged"] else None,
        "unjudged": count_unjudged(metrics),
        "hidden": scores and scores["hidden"],
        "precision": scores and scores["precision"],
        "f1": scores and scores["micro"]["f1"],
    }
