import re

import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.console.audit.conftest import RIGHT, WRONG

pytestmark = pytest.mark.browser


def test_a_wrong_phone_number_in_the_crm_is_corrected_explained_voided_and_resubmitted(
    live_server, world, submitted, supervisor, page
):
    world.eager = True
    page.goto(f"{live_server.url}/conversations/{submitted.id}/")
    page.get_by_label("Username").fill("supervisor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Correct the state").click()
    page.get_by_label("电话", exact=True).fill(RIGHT)
    page.get_by_label("Reason for the correction").fill("Two digits were misread.")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#impact")).to_contain_text(WRONG)
    expect(page.locator("#impact")).to_contain_text("It can be compensated")
    page.get_by_role("button", name="Issue the correction").click()
    page.wait_for_url("**/versions/*/")
    version = page.url

    page.get_by_role("button", name="Send a correcting message").click()
    expect(page.get_by_role("log")).to_contain_text(f"正确的是{RIGHT}")
    page.goto(version)
    page.get_by_role("button", name=re.compile("^Propose")).click()
    expect(page.get_by_role("log")).to_contain_text("需要先作废再重新提交")
    assert "可以吗" in submitted.replies[-1]
    submitted.say("可以")
    submitted.decide()
    assert RIGHT in submitted.replies[-1]
    submitted.say("确认")
    expect(page.get_by_role("log")).to_contain_text("REQ000002")
    assert [effect.tool for effect in world.crm.ledger] == [
        "submit_request",
        "void_request",
        "submit_request",
    ]
    assert world.crm.ledger[-1].arguments["phone"] == RIGHT
