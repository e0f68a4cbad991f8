import threading

import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.console.conversations.pages import CANCEL, awaiting_approval, url
from tests.world import Chat
from turns.store.models import Input

pytestmark = pytest.mark.browser


@pytest.fixture
def console(demo_mode, live_server, support, page):
    page.goto(live_server.url + url("chat_start"))
    page.get_by_label("Username").fill("support")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(live_server.url + url("chat_start"))
    return page


@pytest.fixture
def chat(world, console):
    console.get_by_role("button", name="Chat with retail").click()
    console.wait_for_url("**/chat/cnv_*/")
    return Chat(world, console.url.split("/")[-2])


def send(box, text):
    box.fill(text)
    box.press("Enter")


def test_a_reply_after_an_approval_appears_while_the_customer_is_typing(console, chat):
    box, log = console.get_by_label("Your message"), console.get_by_role("log")
    send(box, CANCEL)
    expect(log).to_contain_text("Shall I cancel")
    expect(box).to_have_value("")
    send(box, "yes")
    expect(console.locator("#state")).to_contain_text("Awaiting approval")
    console.get_by_text("Plan: step").click()
    box.press_sequentially("one more th")
    chat.decide()
    expect(log).to_contain_text("is cancelled")
    expect(console.locator("#state")).to_contain_text("Completed")
    expect(console.get_by_text("Get the customer's confirmation")).to_be_visible()
    console.keyboard.type("ing")
    expect(box).to_have_value("one more thing")
    expect(log.get_by_role("article")).to_have_count(5)


def test_enter_does_not_send_while_composing_or_with_shift(console, chat):
    box = console.get_by_label("Your message")
    box.fill("hello")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.press("Shift+Enter")
    box.press_sequentially("there")
    box.press("Enter")
    expect(box).to_have_value("")
    assert [row.arrival.payload.text for row in Input.objects.all()] == ["hello\nthere"]


def test_a_second_enter_sends_nothing_more_and_typing_during_a_send_is_kept(world, console, chat):
    released, box = threading.Event(), console.get_by_label("Your message")
    world.around = lambda request, proceed: released.wait(10) and proceed()
    send(box, CANCEL)
    box.press("Enter")
    box.press_sequentially("yes")
    released.set()
    expect(box).to_have_value("yes")
    assert Input.objects.count() == 1


def test_a_text_that_is_too_long_stays_in_the_box(console, chat):
    box = console.get_by_label("Your message")
    send(box, "x" * 4001)
    expect(console.locator(".composer")).to_contain_text("the limit is 4000")
    expect(box).to_have_value("x" * 4001)


def test_an_operator_takes_over_is_warned_and_sends_anyway(world, live_server, console):
    console.goto(live_server.url + url("detail", awaiting_approval(world).id))
    box = console.get_by_label("Reply to the customer")
    expect(box).to_be_hidden()
    console.get_by_role("button", name="Take over").click()
    send(box, "Your order has been cancelled.")
    console.get_by_role("button", name="Send anyway").click()
    expect(console.locator(".message.operator")).to_contain_text("Your order has been cancelled.")
    expect(box).to_have_value("")
    console.get_by_role("button", name="Hand back").click()
    expect(box).to_be_hidden()
