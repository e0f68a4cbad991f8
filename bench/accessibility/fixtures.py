"""Add the demo data that some pages need before any link leads to them."""

from playwright.sync_api import FilePayload, Page

from bench.accessibility.crawler import press, sign_in
from bench.deployment import Client

# The model gives no usable reading, so the default reader reads and the traces show failed calls.
MODEL_ANSWERS = {
    "generation": {"summary": "杭州的客户想采购实验室设备。"},
    "judgement": {"verdict": "good", "why": "It gives the need and the region."},
}


def add_demo_data(page: Page, url: str, password: str, api: Client, receiver: str) -> list[str]:
    """Create the data, and return the URLs of pages with the most content."""
    sign_in(page, url, "admin", password)
    page.goto(f"{url}destinations/")
    page.get_by_label("Name").fill("Warehouse")
    page.get_by_label("Kind").select_option("observer")
    page.get_by_label("URL or e-mail address").fill(receiver)
    press(page, "Add destination")
    page.goto(f"{url}chatwoot/")
    page.get_by_label("Name").fill("Website")
    page.get_by_label("Chatwoot's address").fill(receiver)
    page.get_by_label("Inbox ID").fill("1")
    page.get_by_label("The bot's access token").fill("token")
    page.get_by_label("The bot's webhook secret").fill("s" * 24)
    press(page, "Add inbox")

    sign_in(page, url, "supervisor", password)
    page.goto(f"{url}playbooks/leads/draft/")
    source = page.locator("#source")
    source.fill(source.input_value().replace("确认提交吗", "可以提交吗"))
    press(page, "Save and review")
    review = page.url
    page.goto(f"{url}chat/")
    press(page, "Chat with retail")
    chat = page.url

    lead = api.start("leads")
    api.say(lead, "你好，我们想采购一批实验室设备", "单位在杭州", "138 0013 8000", "确认")
    page.goto(f"{url}conversations/{lead}/correct/")
    page.locator("[type=text][name$=organization_region]").first.fill("苏州")
    page.get_by_label("Reason for the correction").fill("The buying office is in Suzhou.")
    press(page, "Issue the correction")
    corrected = page.url

    unfinished = api.start()
    api.say(unfinished, "Cancel order W1000001, I'm ada.park@example.com")
    api.say(api.start(), "My parrot has learnt to whistle")
    turn = api.messages(lead)[-2]["turn"]
    return [
        review,
        chat,
        corrected,
        f"{url}conversations/{unfinished}/",
        f"{url}turns/{turn}/?open=all",
    ]


def show_required_step(page: Page, url: str) -> None:
    """Signed in as an admin: reset a user's password, and sign in with the temporary one."""
    page.goto(f"{url}users/")
    page.get_by_role("row").filter(has_text="support2").locator("a[href$='/sign-in/']").click()
    press(page, "Reset the password")
    sign_in(page, url, "support2", page.locator(".select-all").inner_text())
    page.wait_for_url(f"{url}sign-in/step/")


def show_upload_progress(page: Page, url: str, password: str) -> None:
    sign_in(page, url, "supervisor", password)
    # Without this the page would leave during its check, when the load ends.
    page.route("**/progress/", lambda route: route.fulfill(status=204))
    page.goto(f"{url}articles/retail/")
    page.get_by_label("Files").set_input_files([_article(number) for number in range(100)])
    press(page, "Load and activate")
    page.get_by_role("progressbar").wait_for()


def _article(number: int) -> FilePayload:
    sections = (f"## Floor {floor}\n\nShop {number} has a desk on floor {floor}.\n" for floor in range(10))
    return FilePayload(
        name=f"shop-{number}.md", mimeType="text/markdown", buffer="\n".join(sections).encode()
    )
