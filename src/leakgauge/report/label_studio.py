"""Records as Label Studio tasks. Its Text tag counts code points, as we do."""

from collections.abc import Iterable

from leakgauge.model.labels import LABELS, OTHER
from leakgauge.report.lines import RecordLine
from leakgauge.report.render import render
from leakgauge.report.worst import leaks_of, states_of


class LabelStudioExport:
    """Makes the tasks, and then a labelling config that offers every label they use."""

    def __init__(self, scope: Iterable[str] | None) -> None:
        self._offered = dict.fromkeys(scope or LABELS)

    def task(self, line: RecordLine) -> dict[str, object]:
        """Label Studio numbers tasks itself, so the record's id goes in `data`, which it hands back untouched."""
        data: dict[str, object] = {"text": line["text"], "id": line["id"], "row": line["row"], "column": line["column"]}
        data["state"] = states_of(line)[0]
        data["leaks"] = None if line["leaked_entities"] is None else len(leaks_of(line))
        if line["anonymized_text"] is None:  # an empty prediction would claim that there is nothing to find
            return {"data": data, "predictions": []}
        regions = [
            {
                "id": f"r{number}",
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": {"start": start, "end": end, "text": line["text"][start:end], "labels": [label]},
            }
            for number, ((start, end), label) in enumerate(sorted(self._spans(line).items()))
        ]
        return {"data": data, "predictions": [{"model_version": "leakgauge", "result": regions}]}

    def config(self) -> str:
        return render("label_studio.xml.j2", labels=self._offered) + "\n"

    def _spans(self, line: RecordLine) -> dict[tuple[int, int], str]:
        spans = {(one["start"], one["end"]): one["label"] for one in line["entities"]}
        self._offered |= dict.fromkeys(spans.values())
        for leak in line["leaked_entities"] or ():
            # An LLM may make up a label for each record.
            label = leak["label"] if leak["label"] in self._offered or leak["label"] in LABELS else OTHER
            self._offered[label] = None
            for place in leak["occurrences"]:
                spans.setdefault((place["start"], place["end"]), label)
        return spans
