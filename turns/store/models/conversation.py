import secrets
from typing import Any, Self

from django.db import models

from turns.core.contracts.state import State
from turns.store import codecs
from turns.store.models.personal import PersonalText, expect, read_record

_WITH_PERSON = models.Q(control="person")


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"


class Conversation(models.Model):
    """A conversation's current state. Locking this row serialises accepting inputs and committing."""

    id = models.CharField(primary_key=True, max_length=32)
    playbook = models.CharField(max_length=64)
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    version = models.PositiveIntegerField(default=0)
    # Records are kept as JSON text: jsonb would reorder their keys and refuse some of their characters.
    state_json = PersonalText()
    control = models.CharField(max_length=16, default="assistant")
    halted = models.BooleanField(default=False)  # a step of an open request has failed
    untold = models.CharField(max_length=32, blank=True)  # the last turn whose result a takeover left unsaid
    open_under = models.CharField(max_length=32, blank=True)  # the playbook version, while a request is open
    outcome = models.CharField(max_length=16, blank=True)  # kept by the trace index, for the overview
    last_role = models.CharField(max_length=16, blank=True)  # who wrote the last message
    # A digest of the playbook's first identity slot that has a value. It finds their other conversations.
    customer = models.CharField(max_length=32, blank=True)
    account = models.CharField(max_length=32, blank=True)  # likewise, of what the identifying lookup found
    # Its customer reads in the widget or a help desk, so no webhook or API client reaches them.
    has_own_channel = models.BooleanField(default=False)
    accepted = models.PositiveIntegerField(default=0)  # the number of the last input accepted
    worked = models.PositiveIntegerField(default=0)  # and of the last one processed
    handed = models.PositiveIntegerField(default=0)  # and of the last whose reply reached the channel
    message_count = models.PositiveIntegerField(default=0)
    links = models.PositiveIntegerField(default=0)  # the length of its hash chain
    seal = models.CharField(max_length=32, blank=True)  # and the last hash in it
    personal_json = models.TextField(default="[]")  # the values to mask
    harmless_json = models.TextField(default="[]")  # and those to show, such as amounts and order numbers

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["customer"], name="conversation_by_customer"),
            models.Index(fields=["account"], name="conversation_by_account"),
            models.Index(fields=["-updated_at", "id"], name="conversation_by_activity"),
            models.Index(fields=["playbook", "-updated_at"], name="conversation_by_playbook"),
            models.Index(fields=["outcome", "created_at"], name="conversation_by_outcome"),
            models.Index(fields=["updated_at"], condition=_WITH_PERSON, name="conversation_with_person"),
            # Every page counts these. Most that a person took stay with them, and are in none.
            models.Index(
                fields=["updated_at"],
                condition=_WITH_PERSON & models.Q(last_role__in=("customer", "assistant")),
                name="conversation_unanswered",
            ),
            models.Index(
                fields=["updated_at"],
                condition=_WITH_PERSON & models.Q(halted=True),
                name="conversation_halted",
            ),
            models.Index(
                fields=["updated_at"], condition=models.Q(untold__gt=""), name="conversation_untold"
            ),
            models.Index(
                fields=["open_under"], condition=models.Q(open_under__gt=""), name="conversation_open"
            ),
        ]

    @classmethod
    def from_db(cls, *args: Any) -> Self:
        row = super().from_db(*args)
        expect(row.id)
        return row

    @property
    def conversation_id(self) -> str:
        return self.id

    @property
    def is_identified(self) -> bool:
        return bool(self.customer or self.account)

    @property
    def has_open_work(self) -> bool:
        return self.worked < self.accepted or bool(self.state.requests)

    @property
    def state(self) -> State:
        return read_record(self, "state_json", codecs.STATE)


class OfConversation(models.Model):
    """Every row with customer data belongs to its conversation."""

    # Each subclass has an index that starts with this column.
    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        abstract = True
        default_permissions = ()

    @classmethod
    def from_db(cls, *args: Any) -> Self:
        row = super().from_db(*args)
        expect(row.__dict__.get("conversation_id"))
        return row
