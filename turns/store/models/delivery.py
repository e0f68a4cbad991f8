"""Destinations, their health, deliveries to them and delivery receipts."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from turns.core.contracts.base import digest
from turns.store.models.conversation import OfConversation
from turns.store.models.encrypted import EncryptedText, RotatingSecret, Undecryptable
from turns.store.models.personal import PersonalText
from turns.store.models.reason_field import ReasonField


class Destination(RotatingSecret):
    """Those that admins add are rows. Those set in the environment are unsaved instances."""

    class Audience(models.TextChoices):
        PROGRAM = "program", _("Events")
        STAFF = "staff", _("Notices for staff")
        CUSTOMER = "customer", _("Outcomes for customers")
        HELP_DESK = "help_desk", _("Help desk")

    id = models.CharField(primary_key=True, max_length=32)
    name = models.CharField(max_length=100)
    channel = models.CharField(max_length=16)
    audience = models.CharField(max_length=16, choices=Audience)
    address = EncryptedText()  # a URL may itself be the credential, so it is never shown
    # Only then does its receipt of a message count as the message's delivery.
    reaches_customers = models.BooleanField(default=False)
    language = models.CharField(max_length=16, default="en")
    origin = models.TextField(blank=True)  # of the console as its admin saw it, for links
    created_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    @property
    def fingerprint(self) -> str:
        """Changes with the address, so that a new address has no recorded failures."""
        return digest(self.id, self.address)

    @property
    def is_undecryptable(self) -> bool:
        return isinstance(self.address, Undecryptable)


class DestinationPace(models.Model):
    """When a destination that limits its rate may next be sent to, by any process."""

    destination = models.CharField(primary_key=True, max_length=32)
    next_at = models.DateTimeField()

    class Meta:
        default_permissions = ()


class DestinationHealth(models.Model):
    """While this row exists, the last attempt to send to its destination failed."""

    fingerprint = models.CharField(primary_key=True, max_length=32)
    since = models.DateTimeField()
    resting_until = models.DateTimeField()  # the end of the backoff
    answer = ReasonField()
    disabled = models.BooleanField(default=False)

    class Meta:
        db_table = "turns_trouble"
        default_permissions = ()


class Delivery(OfConversation):
    """One event, notice or e-mail on its way to one destination."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENDING = "sending", _("Sending")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")
        UNKNOWN = "unknown", _("Unknown")
        SKIPPED = "skipped", _("Not needed")

    class Topic(models.TextChoices):
        # The types of a webhook's events, which are public.
        MESSAGE = "message.created", _("A reply")
        APPROVAL_REQUESTED = "approval.requested", _("An approval was requested")
        APPROVAL_ENDED = "approval.ended", _("An approval ended")
        OUTCOME = "outcome.recorded", _("A write's outcome")
        CALL_ENDED = "call.ended", _("An agent's call ended")
        HANDED_OVER = "conversation.handed_over", _("Handed over to a person")
        HANDED_BACK = "conversation.handed_back", _("Handed back to the assistant")

        APPROVAL_WAITS = "approval_waits", _("An approval is waiting")
        DEADLINE_NEARS = "deadline_nears", _("An approval is near its deadline")
        PERSON_NEEDED = "person_needed", _("A customer is waiting for a person")
        OUTCOME_UNKNOWN = "outcome_unknown", _("The outcome of a write is unknown")
        SETTLING_NEEDED = "settling_needed", _("A write with an unknown outcome needs a person")

        LATE_OUTCOME = "late_outcome", _("An outcome for a customer who has left")

    UNFINISHED = (Status.WAITING, Status.SENDING)
    UNDELIVERED = (Status.FAILED, Status.UNKNOWN)

    # Rows of one conversation are written under its lock, so their numbers are in order.
    number = models.BigAutoField(primary_key=True)
    id = models.CharField(max_length=32, unique=True)
    destination = models.CharField(max_length=32)
    audience = models.CharField(max_length=16, choices=Destination.Audience)
    reaches_customer = models.BooleanField(default=False)
    lane = models.CharField(max_length=64)  # its queue, which is sent in order by one job
    topic = models.CharField(max_length=32, choices=Topic)
    subject = models.CharField(max_length=32)  # the id of a message, approval, write or conversation
    payload_json = PersonalText(default="{}")
    status = models.CharField(max_length=16, choices=Status, default=Status.WAITING)
    in_doubt = models.BooleanField(default=False)  # some try may have arrived
    dismissed = models.BooleanField(default=False)
    tries = models.PositiveIntegerField(default=0)
    answer = ReasonField(blank=True)  # in our own words, never the other side's
    log = models.JSONField(default=list)  # the latest tries
    late_tries = models.JSONField(default=dict)  # of a message to the customer: see `late_replies`
    created_at = models.DateTimeField()
    due_at = models.DateTimeField()  # not sent before; the retry period starts here

    class Meta(OfConversation.Meta):
        indexes = [
            models.Index(fields=["conversation", "lane"], name="delivery_by_lane"),
            models.Index(fields=["status", "dismissed", "due_at"], name="delivery_by_status"),
        ]


class DeliveryReceipt(OfConversation):
    """Records that a message reached the customer's channel. Only the first receipt is kept."""

    message = models.CharField(primary_key=True, max_length=32)
    delivery = models.CharField(max_length=32, blank=True)  # none when the channel fetched it
    at = models.DateTimeField()

    class Meta(OfConversation.Meta):
        db_table = "turns_handing"
        indexes = [models.Index(fields=["conversation"], name="handing_by_conversation")]
