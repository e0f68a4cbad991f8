from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.console.demo.browser.conftest import browser  # noqa: F401
from turns.store.models import AuditEntry

pytestmark = pytest.mark.browser


def test_time_filters_count_in_the_zone_that_the_rows_show(live_server, world, supervisor, browser):  # noqa: F811
    world.time = datetime(2026, 3, 30, 17, tzinfo=UTC)
    world.chat().say("hello")
    AuditEntry.objects.create(at=world.time, actor="lee", act="sign_in")
    with browser.new_context(locale="en", timezone_id="Asia/Shanghai") as context:
        page = context.new_page()
        page.goto(f"{live_server.url}/overview/open/?first=2026-03-30&last=2026-03-30")
        page.get_by_label("Username").fill("supervisor")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        # The overview's days are UTC, and so are its rows.
        expect(page.locator("[data-row] time")).to_have_text("2026-03-30 17:00 UTC")

        for path in ("turns", "audit"):
            page.goto(f"{live_server.url}/{path}/")
            since, until = (page.get_by_role("textbox", name=name, exact=True) for name in ("From", "Before"))
            since.fill("2026-03-31T00:00")
            until.fill("2026-04-01T00:00")
            until.press("Enter")
            page.wait_for_url("**since=2026-03-30T16%3A00&until=2026-03-31T16%3A00*")
            expect(page.locator("[data-row] time")).to_contain_text("Mar 31")
            expect(since).to_have_value("2026-03-31T00:00")
