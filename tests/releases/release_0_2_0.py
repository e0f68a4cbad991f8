"""What the database of release 0.2.0 must hold once it is upgraded."""

from console.widget.models import Site
from tests.releases.carry_on import continued
from turns.store.models import ChatwootInbox, Destination, HoldRecord, Message, Tombstone
from turns.store.resources import resource_state


def before_upgrade():
    """The file holds all that is checked."""


def check(pages_in_chinese):
    check_secrets()
    check_controls()
    check_open_summary()


def check_secrets():
    inbox = ChatwootInbox.objects.get()
    assert (inbox.access_token, inbox.destination.address) == ("token", "https://chatwoot.example.com")
    assert Site.objects.get().secret == "wis_private"
    Destination.objects.all().delete()


def check_controls():
    assert Tombstone.objects.count() == 1
    # $20 of it was refunded in the erased conversation.
    assert resource_state("shop: order #W1000003", 0).total == "25.00"
    assert HoldRecord.objects.exists()


def check_open_summary():
    summary = Message.objects.get(role="assistant", text__contains="$12.34")
    with continued(summary.conversation_id, summary.created_at) as (chat, shop):
        chat.say("yes")
    assert [(each.tool, str(each.arguments["amount"])) for each in shop.ledger] == [("issue_refund", "12.34")]
