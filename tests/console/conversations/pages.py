"""Reading pages as a person does, and conversations at the points that the tests start from."""

import html
import re
from html.parser import HTMLParser

from django.urls import reverse

from tests.world import ADA, Chat

HTMX = {"HX-Request": "true"}
CANCEL = f"Cancel order #W1000001, I no longer need it. My e-mail is {ADA}"
CANCEL_SMALL = f"Cancel order #W1000002, I no longer need it. My e-mail is {ADA}"


def url(name, *args):
    return reverse(f"conversations:{name}", args=args)


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def link(response, pattern):
    found = re.search(rf'{pattern}="([^"]*)"', response.text)
    return found and html.unescape(found[1])


def poll(client, response):
    """Ask for news as the page in `response` would."""
    return client.get(link(response, "hx-get"), headers=HTMX)


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values = {}
        self.name = self.textarea = None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.name = attributes.get("name", self.name)
        self.textarea = self.name if tag == "textarea" else None
        ticked = attributes.get("type") == "checkbox" and "checked" in attributes
        if ticked or (tag == "input" and attributes.get("type") != "checkbox") or "selected" in attributes:
            self.values[self.name] = attributes.get("value", "on" if ticked else "")

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea], self.textarea = data.removeprefix("\n"), None


def fields(response):
    """What a browser would submit from this page."""
    parser = _Fields()
    parser.feed(response.text)
    return parser.values


def begin_chat(world, client, playbook="retail"):
    response = client.post(url("chat_start"), {"playbook": playbook})
    return Chat(world, response.url.split("/")[-2])


def awaiting_approval(world):
    chat = world.chat()
    chat.say(CANCEL, "yes")
    return chat


def lead(world):
    chat = world.chat("leads")
    chat.say("我想采购一批办公电脑", "我们单位在上海，电话就不留了")
    return chat
