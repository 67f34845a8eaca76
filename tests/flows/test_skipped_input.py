from support.jobs import metrics_of, write_settings


def test_skipped_files_reach_the_metrics_and_the_report_also_from_the_cache(
    command, prefect_server, llm, tmp_path, out
):
    (tmp_path / "in").mkdir()
    for name in ("letter.txt", "talk.mp3", "photo.png"):
        (tmp_path / "in" / name).write_text("Hello")
    config = write_settings(tmp_path / "settings.yaml", **llm.settings())
    for _ in range(2):
        assert command("run", tmp_path / "in", "--out", out, "--config", config).status == 0
        assert metrics_of(out)["skipped"] == [{"reason": "other_format", "unit": "files", "count": 2}]
        assert "Skipped files of another format: 2." in (out / "report.html").read_text()
