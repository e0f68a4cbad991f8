"""A restore brings back no secret, session or access that was withdrawn after the backup."""

from contextlib import contextmanager
from decimal import Decimal

import pytest
from django.db import transaction

from approvals.limits import limit_of, set_limit
from console.models import User
from console.site.backups import finish_restore
from console.site.backups.carry_over import read_carry_over
from console.widget.models import Site
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AuditEntry, ChatwootInbox, Destination

INBOX = {"name": "Website", "language": "en", "access_token": "leaked", "secret": "leaked" * 4}


@contextmanager
def changes_that_a_restore_follows():
    """Rolling back plays the restore of a backup made at the start of the block."""
    backup = transaction.savepoint()
    yield
    with read_carry_over() as carry_over:
        transaction.savepoint_rollback(backup)
        finish_restore(carry_over)


@pytest.fixture
def console(world, signed_in, admin, monkeypatch):
    monkeypatch.setattr("console.site.backups.call_command", lambda *args, **options: None)  # migrate
    return signed_in(admin)


def add_inbox(console, number=7):
    where = {"address": "http://127.0.0.1:9", "number": number, "playbook": "retail"}
    return console.post("/chatwoot/", INBOX | where).url


def test_replaced_and_revoked_secrets_stay_so(console, world):
    page, site = add_inbox(console), Site.objects.create(name="Shop", playbook="retail", origins="")
    with changes_that_a_restore_follows():
        console.post(page, INBOX | {"access_token": "new", "secret": "new" * 8})
        console.post(f"/destinations/{Destination.objects.get().id}/old-secret/")
        for action in ("secret", "old-secret", "switch"):
            assert console.post(f"/sites/{site.id}/{action}/").status_code == 302
        newer = Site.objects.get()

    inbox, restored = ChatwootInbox.objects.get(), Site.objects.get()
    assert (inbox.access_token, inbox.destination.valid_secrets(world.time)) == ("new", ["new" * 8])
    assert restored.valid_secrets(world.time) == [newer.secret] != [site.secret]
    assert (restored.is_on, restored.salt) == (False, newer.salt)


def test_only_a_destination_that_an_admin_removed_stays_removed(console, signed_in, admin):
    add_inbox(console)
    with changes_that_a_restore_follows():
        Destination.objects.all().delete()  # as in a new installation
        audit(COMMAND_LINE, AuditEntry.Act.SITE)
    console = signed_in(admin)
    with changes_that_a_restore_follows():
        console.post(f"/destinations/{Destination.objects.get().id}/remove/")

    assert not Destination.objects.exists()


def test_a_backup_that_is_newer_than_the_database_keeps_its_secrets(console):
    page = add_inbox(console)
    with read_carry_over() as older:
        console.post(page, INBOX | {"access_token": "new"})
        finish_restore(older)

    assert ChatwootInbox.objects.get().access_token == "new"


def test_sessions_end_and_lowered_limits_and_deactivations_stay(console, support):
    set_limit(support.pk, Decimal(900))
    with changes_that_a_restore_follows():
        set_limit(support.pk, Decimal(50))
        User.objects.create_user("mei", role="support", uses_provider=True, provider_id="m", is_active=False)

    assert console.get("/password/").status_code == 302
    assert limit_of(support.pk) == 50
    assert not User.objects.get(provider_id="m").is_active
