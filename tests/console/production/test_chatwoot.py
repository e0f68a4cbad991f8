"""The Chatwoot guide, step by step, on a real server that is killed on the way."""

import re
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import pytest

from bench.deployment import eventually
from tests.channels.chatwoot.stand_in import TOKEN, Chatwoot, inbox_form
from tests.channels.delivery.receivers import Mailbox
from tests.world import ADA

pytestmark = [pytest.mark.processes, pytest.mark.any_database]


def test_a_conversation_passes_a_code_an_approval_and_a_hand_over_across_a_restart(shop, install):
    def post(body, headers):
        return httpx2.post(webhook_url, content=body, headers=headers, trust_env=False).status_code

    def wait_for(what, check):
        return eventually(lambda: chatwoot.flush() or check(), what, seconds=30)

    def reply_with(words):
        wait_for(words, lambda: chatwoot.replies and words in chatwoot.replies[-1])

    with closing(Mailbox()) as mailbox, closing(Chatwoot(post)) as chatwoot:
        environment = {
            "WARRANT_TYPED_IDENTITY": "verify",
            "WARRANT_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}",
            "WARRANT_EMAIL_FROM": "help@example.com",
            "WARRANT_CONNECTION_SHOP_URL": shop.url,
        }
        with install(**environment) as site:
            site.serve()
            with site.signed_in("ann") as console:
                webhook_url = re.search(r'id="webhook"[^>]*>([^<]+)', console.get("chatwoot/").text)[1]
                form = inbox_form(chatwoot) | {"csrfmiddlewaretoken": console.cookies["warrant_csrf"]}
                assert console.post("chatwoot/", data=form).is_redirect

            first = chatwoot.customer_writes(f"Refund $700 on order W1000003, {ADA}")
            reply_with("verification code")
            [mail] = wait_for("the code", lambda: mailbox.mails)
            chatwoot.customer_writes(re.search(r"[0-9]{6}", mail.get_content())[0])
            reply_with("Shall I refund $700.00")
            press = chatwoot.customer_presses("Yes")
            [note] = wait_for("the approval's note", lambda: chatwoot.notes)

            # The approval's outcome is committed but not yet in Chatwoot when the server dies.
            with site.signed_in("sam") as console:
                assert "$700.00" in console.get(note.split()[-1]).text
                chatwoot.token = "refused for now"
                assert site.client("sam").approve(note.split("/")[-2]) == "approved"
                wait_for("a refused try", lambda: _is_between_tries(console))
            site.servers[site.url].kill()
            site.servers[site.url].wait()
            chatwoot.token = TOKEN
            site.serve(urlsplit(site.url).port)
            chatwoot.queue.extend([first, press])
            reply_with("I have refunded $700.00")

            chatwoot.customer_writes("I want to talk to a person")
            wait_for("the hand-over", lambda: chatwoot.status == "open")
            chatwoot.agent_writes("Sam here. All is well with your order.")
            chatwoot.set_status("pending")
            chatwoot.customer_writes("Refund $5 on order W1000007")
            reply_with("Shall I refund $5.00")

            conversation = chatwoot.notes[-1].split("/")[-2]
            messages = site.client("sam").messages(conversation)

    assert f"Verified customer: {ADA}" in chatwoot.notes[-1]
    assert chatwoot.replies == [each["text"] for each in messages if each["role"] == "assistant"]
    assert [each["role"] for each in messages if each["role"] != "assistant"] == [
        *["customer"] * 4,
        *("operator", "customer"),
    ]
    assert (len(chatwoot.notes), shop.write_requests, set(chatwoot.answers)) == (3, 1, {204})


def _is_between_tries(console):
    """A try that is cut off is UNKNOWN, so the kill must not land in one. The next is a second away."""
    return "HTTP 401" in console.get("deliveries/", params={"status": "waiting"}).text
