from base64 import b64decode
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from prefect.artifacts import Artifact

from leakgauge.measure.figures.masking import LabelMasking, Masking
from leakgauge.model.metrics import LlmUsage
from leakgauge.report.page import write_ranking, write_report
from support.browser import browser_page
from support.llm_server import Http, completion
from support.reports import NORA, clean, failed, finished_run, leaky, ranked, unjudged, write_reports
from support.runs import corpus
from support.scoring import outcome

pytestmark = pytest.mark.live

RUN = "document.title='ran'"
HOSTILE = [
    f"</script><script>{RUN}</script>",
    f'<!--<script><img src="missing.png" onerror="{RUN}">',
    f'"><svg onload="{RUN}"><link rel="stylesheet" href="missing.css">',
    "</style>{{ 7 * 7 }} ${7 * 7} &lt;b&gt; \\u003c",
]


@contextmanager
def opened(path, **options):
    """Fails if the page asks for anything but itself, breaks its own policy, or raises."""
    requests, complaints = [], []
    with browser_page(**options) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(path.as_uri())
        yield page
        assert page.title() != "ran"
        assert page.locator("img, link, iframe, [onload]").count() == 0
    assert (requests, complaints) == ([path.as_uri()], [])


def judge(request):
    if "refuse" in request.data:
        return Http(400)
    return completion({"entities": [{"value": "Nora", "label": "first_name", "reasoning": HOSTILE[1]}]})


def ids(page):
    return page.locator("article bdi").all_text_contents()


def test_hostile_records_stay_text_in_both_pages(run_job, llm, out):
    llm.respond = judge
    records = [{"id": text, "text": f"😀 {text} 😀 Nora \x1b[2J a@example.org"} for text in HOSTILE]
    assert run_job([*records, {"id": "last", "text": "refuse"}], series=HOSTILE[2]).status == 3

    # The policy is the second line of defence, so the page must be safe without it too.
    for bypass in (False, True):
        with opened(out / "private" / "review.html", bypass_csp=bypass) as page:
            assert ids(page) == ["last", *HOSTILE]
            for card, record in zip(page.locator("article").all()[1:], records, strict=True):
                assert card.locator(".row .text").first.text_content() == record["text"].replace("\x1b", "\\x1b")
                assert card.locator(".row .leak").all_text_contents() == ["Nora"]
                assert card.locator(".row .text").first.locator(".entity").last.text_content() == "a@example.org"
                assert HOSTILE[1] in card.locator(".reasons").text_content()

    with opened(out / "report.html", viewport={"width": 360, "height": 700}) as page:
        assert page.locator("h1").text_content() == HOSTILE[2]
        assert page.locator(".verdict h2").text_content().startswith("Incomplete")
        assert page.locator("script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_review_is_paged_and_filters_by_state_label_and_text(tmp_path):
    filler = "Some words. " * 4_000
    long = outcome(f"{filler}Yılmaz {filler}Nora", None, (), NORA, key=30, anonymized_text="Only in the output")
    write_reports(tmp_path, [*map(clean, range(30)), long, leaky(31, leaks=2)])
    with opened(tmp_path / "review.html") as page:
        assert (ids(page)[:3], len(ids(page))) == (["id-31", "id-30", "id-0"], 25)
        page.get_by_role("button", name="Next").click()
        assert ids(page) == [f"id-{key}" for key in range(23, 30)]
        page.select_option("#label", "leaked person")
        assert ids(page) == ["id-31", "id-30"]
        page.select_option("#state", "no_leak")
        assert page.get_by_role("status").text_content() == "No record matches"
        page.select_option("#label", "detected person")
        page.fill("#search", "ID-17")
        assert ids(page) == ["id-17"]

        page.select_option("#label", "")
        page.select_option("#state", "")
        page.fill("#search", "Yilmaz")
        assert page.locator(".hit").all_text_contents() == ["Yılmaz"]
        expect(page.locator(".hit")).to_be_in_viewport()
        page.fill("#search", "only in the output")
        page.locator(".snippet").click()
        expect(page.locator(".current.leak")).to_be_in_viewport()


def test_the_trend_artifact_is_an_image_of_each_run(run_job, llm):
    llm.respond = judge
    for _ in range(2):
        run_job(["Nora wrote"], series="trending")
    address = Artifact.get("leakgauge-trending-trend").data.partition("](")[2].rstrip(")")
    assert b64decode(address.partition(",")[2]).count(b": Verified coverage ") == 2
    with browser_page() as page:
        page.set_content(f'<img src="{address}">')
        assert page.locator("img").evaluate("image => image.naturalWidth") > 0


CUT_OFF = """() => [...document.querySelectorAll("html, .scroll, table, article")]
    .filter(one => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > 360)
    .map(one => one.innerText.slice(0, 60))"""


def test_no_table_is_cut_off_on_a_phone_and_shares_have_three_decimals(tmp_path):
    records, long = [*corpus(), failed(60), unjudged(61)], "a_long_name_without_any_spaces_in_it" * 2
    write_reports(tmp_path, records)
    usage = LlmUsage.model_construct(
        model=long,
        requests=12_345,
        cached=1,
        failures={},
        prompt_tokens=12_345_678,
        completion_tokens=123_456,
        cost=1.5,
    )
    metrics = finished_run(records, {"min_hidden": 0.5, "min_recall": 0.9}).metrics
    precisions = {long: 1, "person": 0.5, "date": 0.1234}
    by_label = {label: LabelMasking(masks=9, precision=one, share_of_damage=one) for label, one in precisions.items()}
    figures = {"llm": {"entity_coverage_judge": usage}, "masking": Masking(by_label=by_label)}
    write_report(tmp_path, metrics.model_copy(update=figures))
    (tmp_path / "audit").mkdir()
    write_ranking(tmp_path / "audit", ranked({long: metrics, "other": metrics}))
    with browser_page(viewport={"width": 360, "height": 700}) as page:
        for name in ("audit/report.html", "review.html", "report.html"):
            page.goto((tmp_path / name).as_uri())
            assert page.evaluate(CUT_OFF) == [], name
        shares = page.locator('[data-name="Needed"]').all_text_contents()
        assert shares == ["1.000", "0.500", "0.123"]
