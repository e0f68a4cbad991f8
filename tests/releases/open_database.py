"""Upgrades the database in WARRANT_HOME, reads all of it, and carries on the request that it left open.

Its argument is the release that stored the database.
"""

import sys
from importlib import import_module

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from console.site.home import DATABASE_FILE
from tests.releases.postgresql import copy_from_sqlite


def back_up_before_migrating():
    call_command("backup", copy := settings.WARRANT_HOME / "before-upgrade")
    assert copy.stat().st_size > 100_000


def read_every_row():
    """Loading a row decodes, decrypts and upgrades its fields."""
    assert sum(len(model._base_manager.all()) for model in apps.get_models() if model._meta.managed) > 500


def read_every_page():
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
    return in_chinese


def check_open_requests():
    from turns.store.models import Conversation

    expected = {row.id: row.state.playbook for row in Conversation.objects.all() if row.state.requests}
    assert expected
    assert dict(Conversation.objects.exclude(open_under="").values_list("id", "open_under")) == expected


def approve_the_last_request():
    from tests.releases.carry_on import continued
    from turns.store.models import ApprovalRecord

    waiting = ApprovalRecord.objects.filter(status="pending").latest("created_at")
    with continued(waiting.conversation_id, waiting.created_at) as (chat, shop):
        chat.decide("support2")
    assert [(each.tool, each.arguments["order_id"]) for each in shop.ledger] == [
        ("cancel_pending_order", "#W1000001")
    ]


if __name__ == "__main__":
    django.setup()
    release = import_module(f"tests.releases.release_{sys.argv[1].replace('.', '_')}")
    if connection.vendor == "postgresql":
        copy_from_sqlite(settings.WARRANT_HOME / DATABASE_FILE)
    release.before_upgrade()
    back_up_before_migrating()
    call_command("migrate", verbosity=0)
    call_command("verify_history")
    check_open_requests()
    read_every_row()
    release.check(read_every_page())
    approve_the_last_request()
    call_command("verify_history")
