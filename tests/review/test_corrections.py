import pandas as pd
import pytest

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.review.gold import reviewed_gold
from leakgauge.train.gold import labels_in, read_splits
from leakgauge.train.settings import TrainSettings
from support.jobs import computed, metrics_of, read_lines, records_of
from support.reviews import FALSE_ALARM, FLAGGED, NAME, TEXTS, exported, imported, marks, publish, review

CORRECTED = [
    f"[REDACTED_PERSON] asked that we write to {FALSE_ALARM} about the invoice.",
    "We met [REDACTED_PERSON] again, and [REDACTED_EMAIL] took the notes.",
    f"The {FLAGGED} printer is out of paper, so tell [REDACTED_EMAIL] soon.",
    TEXTS[3],
]


def output_of(run):
    return [line["text"] for line in read_lines(run / "anonymized.jsonl")]


def content_of(run):
    (path,) = run.glob("anonymized*")
    if path.suffix in (".xlsx", ".parquet"):
        return (pd.read_excel if path.suffix == ".xlsx" else pd.read_parquet)(path).to_json()
    return {file.name: file.read_bytes() for file in (path.iterdir() if path.is_dir() else [path])}


def test_applying_rewrites_the_output_and_the_measured_figure(command, small):
    review(command, small)
    assert metrics_of(small)["estimate"]["leaks"] == 2
    for _ in range(2):
        assert command("review", small, "--apply").status == 0
        assert output_of(small) == CORRECTED
        estimate = metrics_of(small)["estimate"]
        assert (estimate["basis"], estimate["leaks_interval"], estimate["known_leaks"]) == ("review", [0, 0], 0)


def test_a_name_is_masked_in_passages_that_nobody_read_under_no_made_up_label(command, small):
    (line,) = (line for line in exported(command, small) if line["id"] == "r0")
    imported(command, small, [line | {"leaks": marks(line, NAME, label=NAME)}], "--apply")
    assert output_of(small)[1].startswith("We met [REDACTED_OTHER] again")


@pytest.mark.parametrize(
    ("suffix", "strategy"),
    [
        (".csv", {"kind": "placeholder", "template": "<{number}>"}),
        (".parquet", "encrypt"),
        (".xlsx", "substitute"),
        ("", "hash"),
    ],
)
def test_applying_gives_what_the_next_run_gives(command, tmp_path, own_home, suffix, strategy):
    source, settings = tmp_path / f"input{suffix}", {"strategy": strategy}
    frame = pd.DataFrame(
        {"id": [7, 8, 8, 9], "text": TEXTS, "note": ["", "=1", NAME, "-2"], "kept": [1.5, None, -3, 4]}
    )
    if suffix:
        {".csv": frame.to_csv, ".parquet": frame.to_parquet, ".xlsx": frame.to_excel}[suffix](source, index=False)
        settings |= {"text_column": ["text", "note"], "keep": ["kept"]}
    else:
        source.mkdir()
        for number, text in enumerate(TEXTS):
            (source / f"{number}.txt").write_text(text)
    run = publish(source, tmp_path / "run", **settings)
    assert review(command, run, "--apply").status == 0
    assert content_of(run) == content_of(publish(source, tmp_path / "next", corrections=run, **settings))
    assert NAME not in str(content_of(run))


def test_another_key_or_an_edited_file_changes_nothing(command, tmp_path, own_home, monkeypatch):
    run = publish(TEXTS, tmp_path / "run", strategy="hash")
    review(command, run)
    file = run / "anonymized.jsonl"
    file.write_text(shorter := file.read_text().partition("\n")[2])
    assert "no longer has the rows" in command("review", run, "--apply").stderr
    monkeypatch.setenv("LEAKGAUGE_KEY", "another key of enough length")
    assert "another key" in command("review", run, "--apply").stderr
    assert file.read_text() == shorter


def test_corrections_stick_through_runs_that_replace_the_folder(command, small, tmp_path):
    review(command, small)
    assert NAME in output_of(publish(TEXTS, small))[0]
    publish(TEXTS, small, corrections=small)
    later = publish([*TEXTS, f"New: {NAME}"], tmp_path / "later", corrections=small, deny=[FALSE_ALARM])
    assert output_of(small) == CORRECTED
    assert [record["leaked_entities"] for record in records_of(small)] == [[]] * 4
    assert output_of(later)[-1] == "New: [REDACTED_PERSON]"
    assert FALSE_ALARM not in output_of(later)[0]
    assert Anonymizer(AnonymizerConfig(detector="rules", corrections=later)).detect(NAME)[0][0].label == "person"


def test_a_changed_review_is_not_served_from_the_cache(command, small, run_job, out):
    run_job(TEXTS, "--corrections", small)
    review(command, small)
    assert run_job(TEXTS, "--corrections", small).status == 0
    assert output_of(out) == CORRECTED
    assert "extract" not in computed(out)


def test_a_folder_without_a_run_is_refused_before_anything_starts(command, tmp_path):
    ended = command("run", "sample", "--out", tmp_path / "out", "--corrections", tmp_path)
    assert (ended.status, "not the output folder" in ended.stderr) == (2, True)


def test_reviewed_passages_are_gold_for_training(command, small):
    review(command, small)
    for path in (small, small.with_name("decided.jsonl")):
        gold = {one.text: [one.text[span.start : span.end] for span in one.gold] for one in reviewed_gold(path)}
        assert [gold[text] for text in TEXTS] == [[NAME], [NAME, "nora@example.org"], [FALSE_ALARM], []]
        assert labels_in(read_splits(TrainSettings(corpora=[{"path": path}], held_out=0.5))) == {"person", "email"}
