"""Add the demo data that some pages need before any link leads to them."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Page

from bench.accessibility.crawler import press, sign_in
from bench.deployment import Client

# It gives no usable reading, so the default reader reads and the traces show failed calls.
_ANSWERS = {
    "generation": {"summary": "杭州的客户想采购实验室设备。"},
    "judgement": {"verdict": "good", "why": "It gives the need and the region."},
}


class _FakeHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        job = asked.get("response_format", {}).get("json_schema", {}).get("name")
        message = {"role": "assistant", "content": json.dumps(_ANSWERS.get(job, {}))}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def fake_server() -> Iterator[str]:
    """The URL of a server that is both a model and a receiver of webhooks."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _FakeHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def add_demo_data(page: Page, url: str, password: str, api: Client, receiver: str) -> list[str]:
    """Create the data, and return the URLs of pages with the most content."""
    sign_in(page, url, "admin", password)
    page.goto(f"{url}destinations/")
    page.get_by_label("Name").fill("Warehouse")
    page.get_by_label("Kind").select_option("observer")
    page.get_by_label("URL or e-mail address").fill(receiver)
    press(page, "Add destination")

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
    turn = api.messages(lead)[-2]["turn"]
    return [
        review,
        chat,
        corrected,
        f"{url}conversations/{unfinished}/",
        f"{url}turns/{turn}/?open=all",
    ]
