import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.console.playbooks.pages import COUNTER, STRICTER, active_source, refund, url

pytestmark = pytest.mark.browser


def sign_in(page):
    page.get_by_label("Username").fill("supervisor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def test_a_draft_outlasts_a_session_and_is_tried_and_activated(live_server, counter, supervisor, page):
    page.goto(live_server.url + url("draft"))
    sign_in(page)
    box = page.locator("#source")
    box.fill(COUNTER.replace("read: get_order", "read: get_ordr"))
    expect(page.locator(".mirror [data-mistake*='get_ordr']")).to_contain_text("read: get_ordr")

    page.context.clear_cookies(name="warrant_session")
    box.fill(STRICTER)
    expect(page.get_by_text("your session has ended")).to_be_visible()
    box.press("Control+s")
    sign_in(page)
    expect(page.get_by_text("typed in this browser and did not save")).to_be_visible()
    expect(box).to_have_value(STRICTER)

    page.get_by_role("button", name="Save and try").click()
    for text, reply in ((refund(40), "Shall I refund"), ("yes", "You play the approver")):
        page.get_by_label("Your message").fill(text)
        page.get_by_label("Your message").press("Enter")
        expect(page.get_by_role("log")).to_contain_text(reply)
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("button", name="It succeeds").click()
    expect(page.get_by_role("log")).to_contain_text("I have refunded $40.00")

    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Activate draft 1 of counter").click()
    expect(page.get_by_text("Version 2 is active.")).to_be_visible()
    assert active_source() == STRICTER

    page.get_by_role("button", name="Go back to version 1").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(box).to_have_value(COUNTER)
