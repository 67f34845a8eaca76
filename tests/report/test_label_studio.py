import json
from xml.etree import ElementTree

from leakgauge.formats.labelled import read_gold
from support.reports import NORA, failed, write_reports
from support.scoring import outcome

TEXT = "😀 Nora\r\nof 𝒳 Works\nLtd wrote to Ivo"
SEEN = [*NORA, ("𝒳 Works\nLtd", "organization")]


def tasks_in(folder):
    return json.loads((folder / "label_studio.json").read_text(encoding="utf-8"))


def exported(number, task, regions):
    """Label Studio numbers the tasks anew, and quotes line breaks as escapes."""
    for region in regions:
        region["value"]["text"] = region["value"]["text"].replace("\n", "\\n")
    annotation = {"id": number, "result": regions, "was_cancelled": False}
    return {"id": number, "annotations": [annotation], "predictions": [number], "data": task["data"]}


def test_corrections_come_back_as_gold_under_the_same_ids(tmp_path):
    outcomes = [outcome(TEXT, None, NORA, SEEN), outcome("Will do", None, [("Will", "person")], key=1)]
    first, second = tasks_in(write_reports(tmp_path, outcomes))
    added = {"value": {"start": len(TEXT) - 3, "end": len(TEXT), "text": "Ivo", "labels": ["first_name"]}}
    export = [exported(72, second, []), exported(71, first, [*first["predictions"][0]["result"], added])]
    (tmp_path / "export.json").write_text(json.dumps(export))

    emptied, corrected = read_gold(tmp_path / "export.json")
    assert (emptied.id, emptied.gold) == ("id-1", ())
    assert (corrected.id, corrected.text) == ("id-0", TEXT)
    assert [(TEXT[span.start : span.end], span.label) for span in corrected.gold] == [*SEEN, ("Ivo", "first_name")]


def test_a_failed_record_has_no_prediction_and_an_empty_one_no_task(tmp_path):
    (task,) = tasks_in(write_reports(tmp_path, [outcome(""), failed(1)]))
    assert (task["data"]["state"], task["data"]["leaks"], task["predictions"]) == ("failed", None, [])


def test_a_value_both_detected_and_leaked_is_one_region(tmp_path):
    (task,) = tasks_in(
        write_reports(tmp_path, [outcome("Nora", None, NORA, NORA, rewritten=True, anonymized_text="Nora")])
    )
    assert len(task["predictions"][0]["result"]) == 1


def test_the_config_offers_the_scope_and_every_label_used_but_none_made_up(tmp_path):
    one = outcome("Nora and Ivo", None, [("Nora", 'R&D "staff"')], [("Ivo", "a friend of Nora")])
    (task,) = tasks_in(write_reports(tmp_path, [one], setup={"labels": ["email"]}))
    config = ElementTree.parse(tmp_path / "label_studio.xml")
    regions = task["predictions"][0]["result"]
    assert [region["value"]["labels"] for region in regions] == [['R&D "staff"'], ["other"]]
    assert [label.get("value") for label in config.iter("Label")] == ["email", 'R&D "staff"', "other"]
    assert regions[0]["from_name"] == config.find("Labels").get("name")
    assert regions[0]["to_name"] == config.find("Text").get("name")
