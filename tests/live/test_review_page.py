import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.browser import browser_page
from support.jobs import metrics_of, read_lines
from support.reviews import FALSE_ALARM, NAME, TEXTS, publish

pytestmark = pytest.mark.live


@contextmanager
def reviewing(run, page):
    command = [sys.executable, "-m", "leakgauge", "review", run]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page.goto(process.stdout.readline().split()[-1])
            expect(page.locator("#passage")).to_be_focused()
            yield
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate()
    assert process.returncode == 0


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def test_a_review_by_keyboard_survives_a_restart_and_corrects_this_run_and_the_next(tmp_path, own_home):
    texts = [TEXTS[0], f"<b>{NAME}</b> wrote to {FALSE_ALARM} too."]
    run, complaints = publish(texts, tmp_path / "run"), []
    with browser_page() as page:
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        for read in range(2):
            with reviewing(run, page):
                expect(page.locator("#progress")).to_contain_text(f"{read} of 2 passages")
                for word, key in ((NAME, "1"), (FALSE_ALARM, "h")):
                    steps = page.locator(".word").all_text_contents().index(word)
                    press(page, "Home", *["ArrowRight"] * steps, key)
                press(page, "Enter", "u", "Enter")
                if read:
                    expect(page.locator("#estimate")).to_contain_text("2 leaks in the whole run")
                    press(page, "f", "w")
    assert complaints == []
    corrected = [text.replace(NAME, "[REDACTED_PERSON]") for text in texts]
    for folder in (run, publish(texts, tmp_path / "next", corrections=run)):
        assert [line["text"] for line in read_lines(folder / "anonymized.jsonl")] == corrected
    assert (metrics_of(run)["estimate"]["basis"], metrics_of(run)["estimate"]["leaks"]) == ("review", 2)
    assert "2 identifiers" in (run / "report.html").read_text()
