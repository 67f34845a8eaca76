import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from leakgauge.review.folder import ReviewedRun
from support.browser import browser_page
from support.jobs import metrics_of, read_lines
from support.reviews import FALSE_ALARM, FLAGGED, NAME, TEXTS, publish

pytestmark = pytest.mark.live


@contextmanager
def reviewing(run, page, *options):
    """Yields a list that gets what the command said at its end."""
    command, said = [sys.executable, "-m", "leakgauge", "review", run, *options], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page.goto(process.stdout.readline().split()[-1])
            expect(page.locator("#passage")).to_be_focused()
            yield said
        finally:
            process.send_signal(signal.SIGTERM)
            said.append(process.stdout.read())
    assert process.returncode == 0


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false", timeout=60_000)


def mark(page, word, key):
    page.locator(".word", has_text=word).first.click()
    press(page, key)


def saved(run):
    return [[mark.value for mark in (*one.leaks, *one.harmless)] for one in ReviewedRun(run).log.current()]


@pytest.fixture(scope="module")
def browser():
    with browser_page() as page:
        yield page.context.browser


@pytest.fixture
def page(browser, own_home):
    with browser.new_context() as context:
        page, complaints = context.new_page(), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        yield page
    assert complaints == []


def test_no_key_and_no_second_tab_loses_a_mark(page, tmp_path):
    run = publish([f"{NAME} wrote letter {number}." for number in range(6)], tmp_path / "run")
    with reviewing(run, page) as said:
        for count, key in enumerate("wfm", 1):
            mark(page, NAME, "1")
            press(page, "s", key)
            assert saved(run) == [[NAME]] * count
            assert NAME not in (run / "anonymized.jsonl").read_text()
        press(page, "m")
        second = page.context.new_page()
        second.goto(page.url)
        expect(second.locator("#passage")).to_be_focused()
        mark(page, NAME, "1")
        press(page, "Enter")
        press(second, "Enter")
        expect(second.locator("#message")).to_contain_text("already decided")
        assert saved(run) == [[NAME]] * 4
    assert "still lacks 3 corrections" in said[0]


def test_a_planned_sitting_names_its_documents_and_settles_masks_and_flags_by_one_key(page, tmp_path):
    (letters := tmp_path / "letters").mkdir()
    for number in range(4):
        (letters / f"letter{number}.html").write_text(f"<p>Tell {FALSE_ALARM} of {FLAGGED} number {number}.</p>")
    run = publish(letters, tmp_path / "run")
    with reviewing(run, page, "-n", "2"):
        expect(page.locator("#details")).to_contain_text("The plan is to read 2 passages, about 1 minute.")
        page.set_viewport_size({"width": 375, "height": 600})
        expect(page.locator('[data-key="Enter"]')).to_be_in_viewport()
        shown = []
        for _ in range(4):
            shown.append(page.locator("#source bdi").inner_text())
            press(page, "s")
        assert (len(set(shown)), shown[:2]) == (2, shown[2:])
        assert all(name.startswith("letter") for name in shown)
        press(page, "Space", "h", "Enter", "Enter")
        expect(page.locator("#details")).to_contain_text("Measured on 2 of 4 passages")
        press(page, "Enter", "p")
        expect(page.locator("#headline")).to_contain_text("2 of 4 passages read")
        press(page, "m", "n", "y")
    assert saved(run) == [[FALSE_ALARM], [], [FLAGGED], [FLAGGED]]
    assert [bool(one.leaks) for one in ReviewedRun(run).log.decided("fix").values()] == [False, True]


def test_a_review_by_keyboard_survives_a_restart_and_corrects_this_run_and_the_next(page, tmp_path):
    texts = [TEXTS[0], f"<b>{NAME}</b> wrote to {FALSE_ALARM} too."]
    run = publish(texts, tmp_path / "run")
    for read in range(2):
        with reviewing(run, page) as said:
            expect(page.locator("#headline")).to_contain_text(f"{read} of 2 passages")
            for word, key in ((NAME, "1"), (FALSE_ALARM, "h")):
                steps = page.locator(".word").all_text_contents().index(word)
                press(page, "Home", *["ArrowRight"] * steps, key)
            press(page, "Enter", "u", "Enter")
            if read:
                expect(page.locator("#details")).to_contain_text("2 leaks in the run")
                press(page, "f", "w", "u")
                expect(page.locator("#output")).to_contain_text("[REDACTED_PERSON]")
                expect(page.locator("#corrected")).to_be_visible()
                press(page, "Enter")
        assert ("--apply" in said[0]) == (not read)
    corrected = [text.replace(NAME, "[REDACTED_PERSON]") for text in texts]
    for folder in (run, publish(texts, tmp_path / "next", corrections=run)):
        assert [line["text"] for line in read_lines(folder / "anonymized.jsonl")] == corrected
    assert (metrics_of(run)["estimate"]["basis"], metrics_of(run)["estimate"]["leaks"]) == ("review", 0)
    assert "marked 2 leaks (person 2), with 0 left in the output" in (run / "report.html").read_text()
