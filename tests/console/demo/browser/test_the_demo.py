"""The README's story, in a real browser against a real `warrant demo`."""

import os
import re
import subprocess
from dataclasses import dataclass

import httpx2
import pytest
from playwright.sync_api import expect

from bench.deployment import Deployment
from console.demo.backends import Shop, serve
from tests import ROOT

pytestmark = pytest.mark.browser


@dataclass
class Demo:
    site: Deployment
    url: str
    password: str
    key: str
    ledger_url: str
    mailbox_url: str

    def writes(self):
        """Every write request that has reached the shop, and the effects on Ada's order."""
        ledger = httpx2.get(self.ledger_url, trust_env=False).json()
        on_order = [e["tool"] for e in ledger["effects"] if e["arguments"].get("order_id") == "#W1000001"]
        return ledger["write_requests"], on_order


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    # The demo must keep to its own database and shop, whatever the environment names.
    decoy = serve(Shop.sample())
    folder = tmp_path_factory.mktemp("demo")
    elsewhere = {"DATABASE_URL": f"sqlite:///{folder}/real.sqlite3", "WARRANT_CONNECTION_SHOP_URL": decoy.url}
    site = Deployment(folder, elsewhere | {"WARRANT_TYPED_IDENTITY": ""})
    try:
        process = site.start("demo", "--port", "0")
        url = site.wait_until_ready(process).split()[-1]
        printed = "".join(process.stdout.readline() for _ in range(8))
        yield Demo(
            site,
            url,
            *(
                re.search(rf"{label} +(\S+)", printed)[1]
                for label in ("Password", "API key", "Shop ledger", "Mailbox")
            ),
        )
    finally:
        site.close()
        decoy.close()
    assert (decoy.write_requests, (folder / "real.sqlite3").exists()) == (0, False)


@pytest.fixture
def sign_in(browser, demo):
    contexts = []

    def as_user(name):
        contexts.append(browser.new_context(locale="en"))
        page = contexts[-1].new_page()
        page.goto(demo.url)
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(demo.password)
        page.get_by_role("button", name="Sign in").click()
        return page

    yield as_user
    for context in contexts:
        context.close()


class Customer:
    def __init__(self, page, playbook):
        self.page = page
        page.get_by_role("link", name="Chat as a customer").click()
        page.get_by_role("button", name=f"Chat with {playbook}").click()
        page.wait_for_url("**/chat/cnv_*/")
        self.conversation = page.url.split("/")[-2]
        self.replies = page.get_by_role("log").locator(".message.assistant")

    def say(self, text, hears):
        box, before = self.page.get_by_label("Your message"), self.replies.count()
        box.fill(text)
        box.press("Enter")
        expect(self.replies.nth(before)).to_contain_text(hears)


def test_a_large_cancellation_waits_is_approved_once_and_can_be_explained(demo, sign_in):
    writes_before, _ = demo.writes()
    customer = Customer(sign_in("support2"), "retail")
    customer.say("Cancel order W1000001, I'm ada.park@example.com", hears="verification code?")
    with customer.page.expect_popup() as opened:
        customer.page.get_by_role("link", name="Mailbox").click()
    mail = opened.value.locator("section").filter(has_text="ada.park@example.com").first
    customer.say(re.search("code is ([0-9]{6})", mail.inner_text())[1], hears="by mistake?")
    customer.say("I ordered it by mistake", hears="Shall I cancel order #W1000001")
    customer.say("Yes please", hears="needs a colleague's review")
    assert demo.writes() == (writes_before, [])
    expect(customer.page.get_by_role("log")).not_to_contain_text("is cancelled")

    support = sign_in("support")
    support.get_by_role("link", name=re.compile("#W1000001")).click()
    support.get_by_role("button", name=re.compile("^Approve cancellation of order #W1000001")).click()
    expect(customer.replies.last).to_contain_text("Order #W1000001 is cancelled")
    assert demo.writes() == (writes_before + 1, ["cancel_pending_order"])

    engineer = sign_in("engineer")
    engineer.locator(f"a[href*='{customer.conversation}']").first.click()
    engineer.get_by_role("link", name="Order #W1000001 is cancelled").click()
    engineer.locator("a[data-to=receipt]").first.click()
    expect(engineer.locator("#receipt")).to_contain_text("cancel_pending_order")
    expect(engineer.locator("#identity")).to_contain_text("entered the code")
    expect(engineer.locator("#approval")).to_contain_text("support")
    expect(engineer.locator("#confirmation mark")).to_contain_text("Yes")
    expect(engineer.locator("[data-link=words] mark").filter(has_text="W1000001")).to_be_visible()
    expect(engineer.locator("[data-link=break]")).to_have_count(0)


def test_a_declined_phone_stays_declined_and_a_correction_is_a_new_version(demo, sign_in):
    customer = Customer(sign_in("support"), "leads")
    customer.say("我们单位在上海，电话就不留了", hears="微信")
    expect(customer.page.locator("#state")).to_contain_text("上海")
    expect(customer.page.locator("#state")).to_contain_text("Declined")
    customer.say("example_2026", hears="需求")
    customer.say("想采购一批服务器", hears="确认提交吗")
    expect(customer.replies.filter(has_text="电话")).to_have_count(0)

    supervisor = sign_in("supervisor")
    supervisor.goto(f"{demo.url}conversations/{customer.conversation}/")
    supervisor.get_by_role("link", name="Correct the state").click()
    supervisor.get_by_label("单位所在地区").first.fill("杭州")
    supervisor.get_by_label("Reason for the correction").fill("The office has moved.")
    supervisor.get_by_role("button", name="Issue the correction").click()
    supervisor.wait_for_url("**/versions/*/")
    expect(supervisor.locator("code").filter(has_text=re.compile("^correct$"))).to_be_visible()
    expect(supervisor.locator("#state")).to_contain_text("杭州")
    version = int(supervisor.url.split("/")[-2])
    supervisor.goto(supervisor.url.replace(f"/{version}/", f"/{version - 1}/"))
    expect(supervisor.locator("#state")).to_contain_text("上海")
    expect(supervisor.locator("#state")).not_to_contain_text("杭州")


def test_the_api_manuals_example_runs_as_printed(demo):
    manual = (ROOT / "docs/reference/api.md").read_text()
    script = re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1]
    environment = {"PATH": os.environ["PATH"], "WARRANT": demo.url.rstrip("/"), "KEY": demo.key}
    environment["MAILBOX"] = demo.mailbox_url
    printed = subprocess.run(
        ["sh", "-ec", script], env=environment, capture_output=True, text=True, check=True
    ).stdout
    assert "I have refunded $25.00 on order #W2000002" in printed
