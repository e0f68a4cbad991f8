"""Reading and using the approval pages as a person does."""

import html

from django.utils.html import strip_tags

from console.demo.backends.wire import failure

TWO_PEOPLE = "Cancel W1000005, I ordered it by mistake."


def refund(amount, order="W1000007"):
    return f"Refund ${amount} on order {order}."


def words(response):
    return " ".join(html.unescape(strip_tags(response.text)).split())


def card(chat):
    return f"/approvals/{chat.approvals[-1].id}/"


def approve(client, chat, **fields):
    return client.post(f"{card(chat)}decide/", {"decision": "approve", **fields}, follow=True)


def reject(client, chat, **fields):
    fields = {"decision": "reject", "reason": "suspected_fraud", **fields}
    return client.post(f"{card(chat)}decide/", fields, follow=True)


def listed(client, query=""):
    return [entry.record.conversation_id for entry in client.get(f"/approvals/{query}").context["entries"]]


def lose_answers(request, proceed):
    """The shop carries writes out, but neither says so nor answers a lookup."""
    response = proceed()
    return failure(503, "down") if request.is_write or request.method == "GET" else response


def refuse_writes(request, proceed):
    return failure(422, "the card has expired") if request.is_write else proceed()


def agree(channel, chat):
    """A yes counts only once the customer's channel has fetched the summary."""
    channel.get(f"/api/v1/conversations/{chat.id}/messages/")
    return chat.say("yes")
