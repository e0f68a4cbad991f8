"""The example shop's page, which is on another site and under a strict policy, in a real browser."""
# ruff: noqa: F811 (fixtures of other areas are imported, and then named as arguments)

import re

import pytest
from django.test.testcases import LiveServerThread
from playwright.sync_api import expect

from console.demo.storefront import serve_storefront
from tests.cast import PASSWORD
from tests.channels.delivery.conftest import configure, slack  # noqa: F401
from tests.console.demo.browser.conftest import browser, page  # noqa: F401
from turns.store.models import Message

pytestmark = pytest.mark.browser


@pytest.fixture
def warrant(transactional_db, world):
    """Not `live_server`, whose own handler for static files leaves out the headers for other origins."""
    world.eager = True
    server = LiveServerThread("localhost", static_handler=lambda site: site)
    server.daemon = True
    server.start()
    server.is_ready.wait()
    yield f"http://localhost:{server.port}"
    server.terminate()


@pytest.fixture
def shop(warrant):
    with serve_storefront(warrant) as url:
        yield url


@pytest.fixture
def customer(shop, page):
    page.goto(f"{shop}?as=Ada")
    page.get_by_role("button", name="Open the chat").press("Enter")
    expect(page.get_by_label("Your message")).to_be_focused()
    return page


def say(tab, text, hears=None):
    tab.get_by_label("Your message").fill(text)
    tab.keyboard.press("Enter")
    if hears:
        expect(tab.locator(".message.assistant").last).to_contain_text(hears)


def test_a_large_refund_is_approved_from_its_notice_and_the_answer_appears(
    warrant,
    customer,
    support,
    slack,
    configure,
    world,
):
    configure(PUBLIC_URL=warrant)
    say(customer, "Please refund $600 on order W1000003", hears="Shall I refund $600.00")
    say(customer, "Yes", hears="needs a colleague's review")
    customer.keyboard.press("Escape")
    expect(customer.get_by_role("button", name="Open the chat")).to_be_focused()
    assert world.shop.ledger == []

    [notice] = slack.texts
    with customer.context.browser.new_context(locale="en") as office:
        desk = office.new_page()
        desk.goto(re.search(r"http\S+", notice)[0])
        desk.get_by_label("Username").fill("support")
        desk.get_by_label("Password").fill(PASSWORD)
        desk.keyboard.press("Enter")
        desk.wait_for_selector("#decision[data-armed]")
        desk.get_by_role("button", name=re.compile(r"^Approve refund of \$600\.00")).click()
        expect(customer.locator("[aria-live=polite]")).to_contain_text("I have refunded $600.00")

    customer.get_by_role("button", name="Open the chat, 1 unread message").click()
    expect(customer.locator(".message").last).to_contain_text("I have refunded $600.00")
    assert len(world.shop.ledger) == 1
    customer.get_by_role("button", name="It did not help").click()
    expect(customer.get_by_role("button", pressed=True)).to_have_accessible_name("It did not help")
    customer.reload()
    expect(customer.get_by_role("log").locator(".message")).to_have_count(5)
    assert customer.context.cookies() == []


def test_a_bad_network_and_a_shared_browser_lose_nothing_and_show_nothing_twice(shop, customer):
    words = "<img src=x> {{ 7 }} 你好"
    customer.get_by_label("Your message").fill("ni")
    customer.get_by_label("Your message").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(customer.get_by_label("Your message")).to_have_value("ni")

    # The first message arrives but its answer is lost, so the second waits behind it.
    customer.route("**/send/", lambda route: (route.fetch(), route.abort()))
    say(customer, words)
    say(customer, "Where is order W1000004?")
    expect(customer.get_by_role("status")).to_contain_text("No connection")
    customer.reload()
    expect(customer.locator(".sending")).to_have_count(2)
    customer.unroute_all(behavior="wait")
    expect(customer.locator(".message.assistant").last).to_contain_text("#W1000004")
    sent = [words, "Where is order W1000004?"]
    expect(customer.locator(".message.customer p")).to_have_text(sent)
    assert [each.text for each in Message.objects.filter(role="customer").order_by("number")] == sent

    other = customer.context.new_page()
    other.goto(f"{shop}?as=Ben")
    other.get_by_role("button", name="Open the chat").click()
    expect(other.get_by_role("log")).to_contain_text("How can we help?", use_inner_text=True)
    expect(customer.get_by_role("status")).to_contain_text("This chat is paused")
    expect(customer.locator(".message")).to_have_count(0)

    # A single-page site signs Ada back in, and then out, without a reload.
    token = re.search(r'data-identity="(.+?)"', other.request.get(f"{shop}?as=Ada").text())[1]
    tag = other.locator("script[data-site]")
    tag.evaluate("(tag, token) => (tag.dataset.identity = token)", token)
    expect(other.locator(".message.customer p")).to_have_text(sent)
    tag.evaluate("(tag) => delete tag.dataset.identity")
    expect(other.locator(".message")).to_have_count(0)


def test_choices_are_buttons_until_the_next_message(customer, world):
    say(customer, "I want to return something from W1000003", hears="Which items")
    expect(customer.locator(".message.assistant p").last).not_to_contain_text("Headphones")
    for label in ("Headphones", "gift card", "Yes"):
        button = customer.get_by_role("group", name="Choices").get_by_role("button", name=label)
        button.press("Enter")
        expect(button).to_be_disabled()
    expect(customer.locator(".message.assistant").last).to_contain_text("I have requested the return")
    assert [effect.arguments["payment_method_id"] for effect in world.shop.ledger] == ["gift_card_1001"]
