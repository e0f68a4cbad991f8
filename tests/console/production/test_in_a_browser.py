"""The console's main paths on PostgreSQL with Redis: one server, two workers and a real browser."""

import re
from types import SimpleNamespace

import psycopg
import pytest
from playwright.sync_api import expect

from bench.deployment import PASSWORD, eventually
from console.demo.backends import Crm, Shop, serve
from tests.console.audit.conftest import RIGHT, WRONG
from tests.console.demo.browser.conftest import browser, page  # noqa: F401
from tests.console.production.messages import told
from tests.world import ADA

pytestmark = [pytest.mark.browser, pytest.mark.processes]


@pytest.fixture(scope="module")
def backends():
    """They would make a write twice if asked twice."""
    with serve(Shop.sample(), deduplicates=False) as shop, serve(Crm(), deduplicates=False) as crm:
        yield SimpleNamespace(shop=shop, crm=crm)


@pytest.fixture(scope="module")
def site(redis_url, install, backends):
    with install(
        CELERY_BROKER_URL=redis_url,
        WARRANT_PUBLIC_URL="http://127.0.0.1",
        WARRANT_CONNECTION_SHOP_URL=backends.shop.url,
        WARRANT_CONNECTION_CRM_URL=backends.crm.url,
    ) as site:
        workers = [site.start("worker") for _ in range(2)]
        site.serve()
        for worker in workers:
            site.wait_until_ready(worker)
        yield site
        assert [worker.poll() for worker in workers] == [None, None]
    assert '"level": "error"' not in site.log.read_text()


@pytest.fixture
def console(site, page):  # noqa: F811
    page.goto(site.url)
    page.get_by_label("Username").fill("lee")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def search(console, site, words):
    console.goto(f"{site.url}turns/")
    console.get_by_role("searchbox").fill(words)
    console.get_by_role("button", name="Search").click()
    console.wait_for_url(re.compile(r"\?q="))
    return console.locator("[data-row]")


def test_approvals_are_carried_out_once_by_two_workers(site, backends, console):
    customer = site.client()
    chats = {order: customer.start() for order in ("#W1000003", "#W1000007")}
    for order, chat in chats.items():
        assert "review" in customer.say(chat, f"Refund $600 on order {order}, {ADA}", "yes")
    assert backends.shop.write_requests == 0

    for order, chat in chats.items():
        console.goto(f"{site.url}approvals/")
        console.get_by_role("link", name=re.compile(order)).click()
        console.get_by_role("button", name=re.compile(r"^Approve refund of \$600\.00")).click()
        told(customer, chat, f"I have refunded $600.00 on order {order}")

    assert [effect.arguments["order_id"] for effect in backends.shop.ledger] == list(chats)
    assert backends.shop.write_requests == 2


def test_search_finds_words_in_both_languages_and_a_total_leads_to_its_turns(site, console):
    customer = site.client()
    customer.say(customer.start(), "Do you sell Umbrellas?", "umbrellas for children")
    customer.say(customer.start("leads"), "想采购一批显微镜")

    expect(search(console, site, "UMBRELLAS")).to_have_count(2)
    expect(search(console, site, "umbrellas children")).to_have_count(1)
    expect(search(console, site, "显微镜").locator("mark").first).to_have_text("显微镜")

    with psycopg.connect(site.environment["DATABASE_URL"]) as database:
        [turns] = database.execute("SELECT count(DISTINCT turn) FROM turns_input").fetchone()
    console.goto(f"{site.url}overview/")
    days = console.locator(".columns a")
    totals = [int(total) for total in days.locator(".value").all_text_contents()]
    assert sum(totals) == turns
    days.last.click()
    expect(console.get_by_text(re.compile(rf"^{totals[-1]} turns?\b")).first).to_be_visible()


def test_a_wrong_write_is_compensated(site, backends, console):
    customer = site.client()
    chat = customer.start("leads")
    customer.say(chat, "想采购一批服务器", "单位在上海", WRONG, "确认")
    told(customer, chat, "REQ000001")

    console.goto(f"{site.url}conversations/{chat}/")
    console.get_by_role("link", name="Correct the state").click()
    console.get_by_label("电话", exact=True).fill(RIGHT)
    console.get_by_label("Reason for the correction").fill("Two digits were misread.")
    console.get_by_role("button", name="Issue the correction").click()
    console.get_by_role("button", name=re.compile("^Propose")).click()
    told(customer, chat, "需要先作废再重新提交")
    customer.say(chat, "可以")
    support = site.client("sam")
    [approval] = support.approvals(chat)
    assert support.approve(approval["id"]) == "approved"
    told(customer, chat, RIGHT)
    customer.say(chat, "确认")

    expect(console.get_by_role("log")).to_contain_text("REQ000002")
    writes = [(effect.tool, effect.arguments.get("phone")) for effect in backends.crm.ledger]
    assert writes == [("submit_request", WRONG), ("void_request", None), ("submit_request", RIGHT)]


def test_an_erased_customer_is_gone_from_the_api_and_from_search(site, console):
    customer, phone = site.client(), "13700137000"
    *theirs, strangers = (customer.start("leads") for _ in range(3))
    for chat, number in zip((*theirs, strangers), (phone, phone, "13600136000"), strict=True):
        customer.say(chat, number)
    expect(search(console, site, phone)).to_have_count(2)

    console.goto(f"{site.url}conversations/{theirs[0]}/erase/")
    expect(console.get_by_role("checkbox", checked=True)).to_have_count(2)
    console.get_by_role("button", name="Erase the ticked conversations").click()

    def is_served(chat):
        return customer.request("GET", f"conversations/{chat}/").is_success

    eventually(lambda: not any(map(is_served, theirs)), "the erasure")
    assert is_served(strangers)
    expect(search(console, site, phone)).to_have_count(0)
    expect(search(console, site, "13600136000")).to_have_count(1)
