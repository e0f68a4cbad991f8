import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.console.demo.browser.conftest import browser, page  # noqa: F401
from tests.traces import scenarios
from traces.diagnosis.flags import raise_flag

pytestmark = pytest.mark.browser


def test_an_unsent_verdict_outlasts_a_lookup(live_server, world, engineer, page):  # noqa: F811
    message, chain = scenarios.chain_of(scenarios.confirmed(world, "W1000002"), "is cancelled")
    page.goto(f"{live_server.url}/flags/{raise_flag(message, chain.index, 'sam').id}/")
    page.get_by_label("Username").fill("engineer")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    layer, defect, note = (
        page.locator(f"#verdict {x}").first for x in ("select", "[type=radio]", "textarea")
    )
    layer.select_option("gate")
    defect.check()
    note.fill("the gate is too wide")

    with page.expect_navigation():
        page.get_by_role("button", name="Look up the receipt now").click()
    expect(note).to_have_value("the gate is too wide")
    page.get_by_role("button", name="Record the verdict").click()

    expect(page.locator("#notes")).to_contain_text("Verdict of engineer: Gate")
    expect(note).to_have_value("")
