"""A small playbook on the example shop, and its pages as a person works them."""

from pathlib import Path
from urllib.parse import urlencode

from django.urls import reverse

from tests.console.conversations.pages import HTMX, fields, words
from tests.world import ADA
from turns.store import playbooks

COUNTER = Path(__file__).with_name("counter.yaml").read_text("utf-8")
STRICTER = COUNTER.replace("amount > 100", "amount > 20")


def refund(amount):
    return f"I want a refund of ${amount} on order #W1000001. My e-mail is {ADA}"


CASE = f"""
format: 1
name: a small refund goes straight out
playbook: counter
lookups: [{{tool: get_order_details, result: {{order_id: "#W7654321", status: pending}}}}]
steps:
  - customer: "{refund(40)}"
  - customer: "yes"
    expect: {{decision: [write issue_refund]}}
"""


def url(page, *args, name="counter"):
    return reverse(f"playbooks:{page}", args=(name, *args))


def post(client, address, form, **options):
    """As a browser sends a form that has no file."""
    return client.post(address, urlencode(form, doseq=True), "application/x-www-form-urlencoded", **options)


def save(client, source, editor=None, name="counter", **more):
    form = fields(editor or client.get(url("draft", name=name)))
    return post(client, url("draft", name=name), form | {"source": source.replace("\n", "\r\n"), **more})


def reviewed(client, ref, name="counter"):
    """The last piece of news on the review page."""
    page = client.get(url("review", ref, name=name))
    while 'hx-trigger="load"' in page.text:
        page = post(client, url("review", ref, name=name), fields(page), headers=HTMX)
    return page


def activate(client, ref, review=None, name="counter", **more):
    form = {"page_state": fields(review or reviewed(client, ref, name))["page_state"], **more}
    return post(client, url("activate", ref, name=name), form, follow=True)


def active_source():
    return playbooks.active("counter").source


class Tester:
    __test__ = False

    def __init__(self, client, address, page=None):
        self.client, self.address = client, address
        self.page = page or client.get(address)

    def send(self, **form):
        """Returns the words of the answer. After a refusal the page stays as it was."""
        answer = post(self.client, self.address, fields(self.page) | form, headers=HTMX)
        self.page = answer if answer.status_code == 200 else self.page
        return words(answer)

    def say(self, *texts):
        return [self.send(text=text) for text in texts][-1]
