"""Upgrades the database in WARRANT_HOME, reads all of it, and carries on the request that it left open."""

import os
from dataclasses import replace

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.models import Q
from django.test import Client
from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac

from console.site.home import DATABASE_FILE
from tests.releases.postgresql import copy_from_sqlite


def read_everything():
    from console.models import User
    from turns.store.models import ApprovalRecord, Conversation, Message, Trace

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get(username="supervisor"), "console.accounts.backend.RoleBackend")
    pages = [
        *(reverse("conversations:detail", args=[row.id]) for row in Conversation.objects.all()),
        *(reverse("approvals:detail", args=[row.id]) for row in ApprovalRecord.objects.all()),
        *{reverse("traces:turn", args=[row.turn]) for row in Trace.objects.all()},
        *(reverse("traces:why", args=[row.id, 0]) for row in Message.objects.filter(role="assistant")),
    ]
    assert len(pages) > 80
    in_chinese = ""
    for page in [*pages, "/audit/"]:
        answer = client.get(page, headers={"Accept-Language": "zh-CN"})
        in_chinese += answer.text
        assert answer.status_code == 200, page
        assert b'data-link="break"' not in answer.content, page
    check_reasons(in_chinese)


def check_reasons(in_chinese):
    """The release stored them as English. They are read as codes, and the pages show them translated."""
    from turns.store.models import AuditEntry, Trace
    from turns.translation import translate_reason

    tries = (each for row in Trace.objects.all() for each in row.stages.tries)
    reasons = {gap.what for each in tries for verdict in each.validations for gap in verdict.unchecked}
    reasons |= {entry.detail for entry in AuditEntry.objects.filter(act="decision")}
    assert {"unchecked.determiner", "audit.approved", "audit.rejected"} <= {each.code for each in reasons}
    with translation.override("zh-hans"):
        for reason in reasons:
            assert translate_reason(reason) != reason, reason
            assert translate_reason(reason) in in_chinese, reason


def check_open_requests():
    from turns.store.models import Conversation

    expected = {row.id: row.state.playbook for row in Conversation.objects.all() if row.state.requests}
    assert expected
    assert dict(Conversation.objects.exclude(open_under="").values_list("id", "open_under")) == expected


def check_holds():
    """Of the two rejections, staff had already chosen to try the cancellation again."""
    from turns.core.engine.holds import after_rejection
    from turns.store.models import ApprovalRecord, HoldRecord
    from turns.store.resources import resource_state

    rejected = {row.tool: row.approval for row in ApprovalRecord.objects.filter(status="rejected")}
    assert set(rejected) == {"issue_refund", "cancel_pending_order"}
    refund = rejected["issue_refund"]
    assert resource_state(refund.write.resource, 0).holds == (after_rejection(refund, "other"),)
    assert HoldRecord.objects.count() == 1


def carry_on():
    from console.demo.backends import Shop, serve
    from console.demo.scripted_conversation import ScriptedConversation
    from console.site.wiring import ports
    from turns.store.models import ApprovalRecord

    waiting = ApprovalRecord.objects.filter(status="pending").latest("created_at")
    with serve(Shop.sample()) as shop:
        os.environ["WARRANT_CONNECTION_SHOP_URL"] = shop.url
        ports.cache_clear()
        ScriptedConversation(
            "retail", replace(ports(), now=lambda: waiting.created_at), waiting.conversation_id
        ).decide("support2")
        assert [(each.tool, each.arguments["order_id"]) for each in shop.ledger] == [
            ("cancel_pending_order", "#W1000001")
        ]


def add_secrets():
    """As the release stored them: a destination's in plain text, and a site's as a salt."""
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO turns_destination (id, name, channel, audience, address, secret, reaches_customers, "
            "language, origin) VALUES ('dst_old', 'Old', 'webhook', 'program', %s, %s, false, 'en', '')",
            ["https://example.com/private-path", "whsec_private"],
        )
        cursor.execute(
            "INSERT INTO console_site (id, name, playbook, origins, is_on, salt, created_at) "
            "VALUES ('site_old', 'Old', 'retail', 'https://example.com', true, 'salt', CURRENT_TIMESTAMP)"
        )


def check_secrets():
    from console.widget.models import Site
    from turns.store.models import Destination

    destination = Destination.objects.get(id="dst_old")
    assert (destination.address, destination.secret) == ("https://example.com/private-path", "whsec_private")
    assert not Destination.objects.filter(Q(address__regex="private") | Q(secret__regex="private")).exists()
    destination.delete()
    derived = salted_hmac("widget identity", "salt", algorithm="sha256").hexdigest()
    assert Site.objects.get(id="site_old").secret == f"wis_{derived}"


if __name__ == "__main__":
    django.setup()
    if connection.vendor == "postgresql":
        copy_from_sqlite(settings.WARRANT_HOME / DATABASE_FILE)
    add_secrets()
    call_command("migrate", verbosity=0)
    check_secrets()
    call_command("verify_history")
    check_holds()
    check_open_requests()
    read_everything()
    carry_on()
    call_command("verify_history")
