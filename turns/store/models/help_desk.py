"""Chatwoot's inboxes, and which of its conversations each of ours is."""

from django.db import models

from turns.store.models.conversation import OfConversation
from turns.store.models.delivery import Destination
from turns.store.models.encrypted import EncryptedText


class ChatwootInbox(models.Model):
    """Its destination has its name, Chatwoot's address and the secret that signs Chatwoot's webhooks."""

    destination = models.OneToOneField(Destination, models.CASCADE, primary_key=True, related_name="+")
    number = models.PositiveBigIntegerField()  # its id in Chatwoot
    playbook = models.CharField(max_length=64)
    access_token = EncryptedText()
    identity_slot = models.CharField(max_length=64, blank=True)  # takes a verified contact's identifier

    class Meta:
        default_permissions = ()


class ChatwootConversation(OfConversation):
    PENDING, OPEN = "pending", "open"  # Chatwoot's statuses for "with the bot" and "with people"

    inbox = models.ForeignKey(ChatwootInbox, models.CASCADE, related_name="+", db_index=False)
    account = models.PositiveBigIntegerField()
    number = models.PositiveBigIntegerField()  # its id in that account
    has_buttons = models.BooleanField()
    identity = models.CharField(max_length=32, blank=True)  # a digest of the identifier that was vouched for
    status = models.CharField(max_length=16, default=PENDING)  # as Chatwoot last reported it
    status_at = models.FloatField(default=0)  # by Chatwoot's clock, since webhooks arrive in any order
    requested_status = models.CharField(max_length=16, blank=True)  # set by Warrant, and not yet reported
    takeover_cause = models.CharField(max_length=16, blank=True)  # if no agent asked for the last takeover

    class Meta(OfConversation.Meta):
        constraints = [
            models.UniqueConstraint(fields=["conversation"], name="conversation_has_one_inbox"),
            models.UniqueConstraint(fields=["inbox", "number"], name="chatwoot_conversation_is_linked_once"),
        ]
