import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.approvals.pages import approve, card, refund
from tests.cast import PASSWORD
from tests.console.demo.browser.conftest import browser, page  # noqa: F401

pytestmark = pytest.mark.browser


@pytest.fixture
def console(live_server, ask, support, page):  # noqa: F811
    page.goto(f"{live_server.url}/approvals/")
    page.get_by_label("Username").fill("support")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{live_server.url}/approvals/")
    expect.set_options(timeout=15_000)  # several polls
    yield page
    expect.set_options(timeout=None)
    page.goto("about:blank")  # so that no poll is under way when the tables are emptied


def wait_for_card(console, chat):
    console.wait_for_url(f"**{card(chat)}")
    console.wait_for_selector("#decision[data-armed]")


def test_ten_approvals_are_cleared_by_keyboard_alone(console, ask, world):
    approved = {3: "W1000007", 5: "W1000001", 8: "W1000005"}
    chats = []
    for index in range(10):
        chats.append(ask(refund(510 + index, approved.get(index, "W1000003"))))
        world.wait(minutes=1)
    expect(console).to_have_title("(10) Approvals · Warrant")
    console.keyboard.press("j")
    console.keyboard.press("Enter")
    for index, chat in enumerate(chats):
        wait_for_card(console, chat)
        if index not in approved:
            for key in ("r", "ArrowDown", "Tab"):
                console.keyboard.press(key)
            console.keyboard.type("no receipt, quite unclear")
        console.keyboard.press("Control+Enter")
    expect(console.get_by_text("Nothing is waiting for approval")).to_be_visible()
    assert [chat.approvals[-1].status for chat in chats] == [
        "approved" if index in approved else "rejected" for index in range(10)
    ]
    assert world.shop.write_requests == len(approved)


def test_no_single_key_approves_and_rejecting_needs_a_reason(console, ask, live_server):
    chat = ask()
    console.goto(live_server.url + card(chat))
    wait_for_card(console, chat)
    for key in ("a", "y", "Enter", "Space", "r", "Control+Enter", "c"):
        console.keyboard.press(key)
    expect(console.get_by_text("Claimed by you")).to_be_visible()
    console.keyboard.press("c")
    expect(console.get_by_text("Claimed by you")).to_be_hidden()
    assert chat.approvals[-1].status == "pending"


def test_an_update_arrives_without_disturbing_a_comment(console, ask, live_server, signed_in, support2):
    chat = ask()
    console.goto(live_server.url + card(chat))
    console.keyboard.press("r")
    console.get_by_label("Comment").fill("half a thou")
    approve(signed_in(support2), chat)
    expect(console.get_by_text("support2 approved it")).to_be_visible()
    expect(console.locator("#recent")).to_contain_text("is cancelled")
    console.keyboard.type("ght")
    expect(console.get_by_label("Comment")).to_have_value("half a thought")
    expect(console.get_by_role("button", name="Reject cancellation")).to_be_disabled()


def test_a_new_row_leaves_the_chosen_one_chosen(console, ask, world):
    first = ask()
    expect(console.locator("[data-row]")).to_have_count(1)
    console.keyboard.press("j")
    ask(refund(600))
    expect(console.locator("[data-row]")).to_have_count(2)
    expect(console.locator(f"#{first.approvals[-1].id}")).to_be_focused()


def test_ctrl_enter_sends_an_open_edit_and_never_the_first_amount(console, ask, world, live_server):
    chat = ask(refund(700))
    console.goto(live_server.url + card(chat))
    wait_for_card(console, chat)
    console.keyboard.press("e")
    expect(console.locator("[name=slot-amount]")).to_be_focused()
    console.keyboard.type("600")
    expect(console.get_by_role("button", name="Lower to $600.00 and approve")).to_be_visible()
    console.keyboard.press("Control+Enter")
    expect(console.get_by_text("Waiting for the customer to confirm.")).to_be_visible()
    assert world.shop.write_requests == 0


def test_the_keyboard_cannot_approve_past_an_unread_message(console, live_server, ask, world):
    chat = ask()
    chat.take_over()
    chat.post("Please wait, my husband may want it.")
    console.goto(live_server.url + card(chat))
    wait_for_card(console, chat)
    console.keyboard.press("Control+Enter")
    expect(console.get_by_label("I have read what the customer wrote")).to_be_focused()
    assert world.shop.write_requests == 0

    console.keyboard.press("Space")
    console.keyboard.press("Control+Enter")
    expect(console.get_by_text("Approved and done")).to_be_visible()


@pytest.mark.parametrize("submits", [False, True])
def test_a_half_typed_comment_outlasts_an_ended_sign_in(console, ask, live_server, submits):
    chat = ask()
    console.goto(live_server.url + card(chat))
    console.keyboard.press("r")
    console.get_by_label("Suspected fraud").check()
    console.locator("#comment").fill("The address differs from")
    console.context.clear_cookies(name="warrant_session")
    if submits:
        console.evaluate("document.getElementById('reject')?.requestSubmit()")
    console.get_by_label("Username").fill("support")
    console.get_by_label("Password").fill(PASSWORD)
    console.keyboard.press("Enter")
    expect(console.locator("#comment")).to_have_value("The address differs from")
    expect(console.get_by_label("Suspected fraud")).to_be_checked()
    assert console.evaluate("sessionStorage.getItem('warrant-unsent')") is None


def test_times_are_in_the_reader_s_zone_on_approval_and_trace_pages(console, ask, live_server):
    chat = ask()
    chat.decide()
    console.context.new_cdp_session(console).send(
        "Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"}
    )
    for path in (card(chat), reverse("traces:turn", args=(chat.traces[0].turn,))):
        console.goto(live_server.url + path)
        time = console.locator('time[title^="2026-03-02 15:00"]').first
        expect(time).to_have_text(re.compile(r"Mar 3, (2026, )?00:00"))
