import json

import pytest
from playwright.sync_api import expect

from support.browser import browser_page
from support.service import running_service

pytestmark = pytest.mark.live
SECRET = "made-up-secret-0123456789"


def test_the_page_tries_a_route_and_loads_nothing_from_elsewhere():
    login = {"username": "leakgauge", "password": SECRET}
    with running_service(secret=SECRET) as client, browser_page(http_credentials=login) as page:
        asked, complaints = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(f"{client.base_url}/docs")
        form = page.locator('form[data-path="/mask"]')
        assert json.loads(form.locator("textarea").input_value()) == {"text": "Write to ana@example.org."}
        form.get_by_role("button").click()
        expect(form.locator("output")).to_contain_text('200\n{"text":"Write to [')
        assert asked == [f"{client.base_url}/docs", f"{client.base_url}/mask"]
        assert complaints == []
