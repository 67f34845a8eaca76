import pytest

from leakgauge import Anonymizer, AnonymizerConfig
from support.jobs import metrics_of, records_of
from support.reviews import publish

TYPED = {"columns": {"name": "person", "mail": "email"}, "subject_column": "mail"}
NAMES = [f"{first}{last}" for first in ("Zor", "Kel", "Ume", "Brix", "Tav") for last in ("vath", "dune", "miro", "sko")]


def rows(mails_in_text=True):
    """The rules find each address and no name."""
    mails = [f"box{number}@example.org" for number in range(len(NAMES))]
    return [
        {"name": name, "mail": mail, "text": f"{name} wrote from {mail if mails_in_text else mail[:-12]} today."}
        for name, mail in zip(NAMES, mails, strict=True)
    ]


def gates(run):
    return {one["gate"]: one["passed"] for one in metrics_of(run)["gates"]["verdicts"]}


def test_recall_counts_what_was_found_before_the_cells_helped(tmp_path):
    run = publish(rows(), tmp_path / "run", min_recall={"email": 0.9, "person": 0.9}, **TYPED)
    known = metrics_of(run)["known_values"]

    assert (known["mentions"], known["found_unaided"], known["recall"]) == (40, 20, 0.5)
    assert known["interval"][0] < 0.5 < known["interval"][1]
    assert {label: one["recall"] for label, one in known["by_label"].items()} == {"email": 1, "person": 0}
    assert gates(run) == {"min_recall:email": True, "min_recall:person": False}
    assert all(line["anonymized_text"].startswith("[REDACTED_PERSON]") for line in records_of(run))
    assert "Found unaided" in (run / "report.html").read_text()


def test_without_mentions_recall_is_null_and_its_gate_does_not_pass(tmp_path):
    run = publish([row | {"text": "All is well."} for row in rows()], tmp_path / "run", min_recall=0.5, **TYPED)
    assert metrics_of(run)["known_values"] | {"by_label": {}} == {
        "mentions": 0,
        "found_unaided": 0,
        "recall": None,
        "interval": None,
        "by_label": {},
    }
    assert True not in gates(run).values()


def test_many_mentions_of_one_subject_are_little_evidence():
    def low_end(data):
        config = AnonymizerConfig(detector="rules", columns={"mail": "email"}, subject_column="mail")
        return Anonymizer(config).run(data).metrics["known_values"]["interval"][0]

    assert low_end(rows()[:1] * 20) < 0.1 < 0.8 < low_end(rows())


def test_a_fall_in_unaided_recall_is_a_regression(tmp_path, own_home):
    settings = TYPED | {"series": "nightly", "baseline": "last"}
    publish(rows(), tmp_path / "first", **settings)
    second = publish(rows(mails_in_text=False), tmp_path / "second", **settings)
    (verdict,) = metrics_of(second)["gates"]["verdicts"]
    assert verdict["passed"] is False
    assert "The email unaided recall fell from 1.000 to 0.000." in verdict["detail"]


@pytest.mark.parametrize(("hides_names", "recall", "leaks"), [(True, 1, 0), (False, 0.5, 20)])
def test_an_audit_measures_another_tool_on_the_known_values(hides_names, recall, leaks, tmp_path):
    audited = [
        row | {"clean": f"{'<PERSON>' if hides_names else row['name']} wrote from <EMAIL> today."} for row in rows()
    ]
    run = publish(audited, tmp_path / "run", ["clean"], **TYPED)

    assert metrics_of(run)["known_values"]["recall"] == recall
    assert sum(len(line["leaked_entities"]) for line in records_of(run)) == leaks
