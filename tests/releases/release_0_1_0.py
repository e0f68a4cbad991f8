"""What the database of release 0.1.0 must hold once it is upgraded."""

from django.db import connection
from django.db.models import Q
from django.utils import translation
from django.utils.crypto import salted_hmac

from console.widget.models import Site
from turns.core.engine.holds import after_rejection
from turns.store.models import ApprovalRecord, AuditEntry, Destination, HoldRecord, Trace
from turns.store.resources import resource_state
from turns.translation import translate_reason


def before_upgrade():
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


def check(pages_in_chinese):
    check_secrets()
    check_holds()
    check_reasons(pages_in_chinese)


def check_secrets():
    destination = Destination.objects.get(id="dst_old")
    assert (destination.address, destination.secret) == ("https://example.com/private-path", "whsec_private")
    assert not Destination.objects.filter(Q(address__regex="private") | Q(secret__regex="private")).exists()
    destination.delete()
    derived = salted_hmac("widget identity", "salt", algorithm="sha256").hexdigest()
    assert Site.objects.get(id="site_old").secret == f"wis_{derived}"


def check_holds():
    """Of the two rejections, staff had already chosen to try the cancellation again."""
    rejected = {row.tool: row.approval for row in ApprovalRecord.objects.filter(status="rejected")}
    assert set(rejected) == {"issue_refund", "cancel_pending_order"}
    refund = rejected["issue_refund"]
    assert resource_state(refund.write.resource, 0).holds == (after_rejection(refund, "other"),)
    assert HoldRecord.objects.count() == 1


def check_reasons(in_chinese):
    """The release stored them as English. They are read as codes, and the pages show them translated."""
    tries = (each for row in Trace.objects.all() for each in row.stages.tries)
    reasons = {gap.what for each in tries for verdict in each.validations for gap in verdict.unchecked}
    reasons |= {entry.detail for entry in AuditEntry.objects.filter(act="decision")}
    assert {"unchecked.determiner", "audit.approved", "audit.rejected"} <= {each.code for each in reasons}
    with translation.override("zh-hans"):
        for reason in reasons:
            assert translate_reason(reason) != reason, reason
            assert translate_reason(reason) in in_chinese, reason
