"""Mutable rows: jobs, idempotency keys, and the status of approvals and writes. Events are their history."""

from functools import cached_property

from django.db import models

from turns.core.contracts.state import Approval, Write
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus
from turns.store import codecs
from turns.store.models.conversation import Conversation, OfConversation
from turns.store.models.personal import PersonalText, read_record
from turns.store.models.setup import PlaybookVersion


class ApprovalRecord(OfConversation):
    id = models.CharField(primary_key=True, max_length=32)
    scope = models.CharField(max_length=16)
    turn = models.CharField(max_length=32)
    version = models.PositiveIntegerField()  # the version that proposed it
    playbook = models.ForeignKey(PlaybookVersion, models.PROTECT, related_name="+", db_index=False)
    tool = models.CharField(max_length=64)
    status = models.CharField(max_length=16, default=ApprovalStatus.PENDING)
    reason = models.CharField(max_length=64, blank=True)  # why it ended
    approval_json = PersonalText()
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta(OfConversation.Meta):
        indexes = [
            models.Index(fields=["conversation", "created_at"], name="approval_by_conversation"),
            models.Index(fields=["status", "expires_at"], name="approval_by_deadline"),
            models.Index(fields=["ended_at"], name="approval_by_end"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "scope"],
                condition=models.Q(status="pending"),
                name="one_pending_approval",
            )
        ]

    @cached_property
    def approval(self) -> Approval:
        return read_record(self, "approval_json", codecs.APPROVAL)


class AttemptRecord(OfConversation):
    """One intent to write. An intent that is withdrawn before it starts loses its row."""

    key = models.CharField(primary_key=True, max_length=32)
    scope = models.CharField(max_length=16)
    turn = models.CharField(max_length=32)
    playbook = models.ForeignKey(PlaybookVersion, models.PROTECT, related_name="+", db_index=False)
    tool = models.CharField(max_length=64)
    write_json = PersonalText()
    resource = models.CharField(max_length=32)  # a digest of its name
    holds_resource = models.BooleanField(default=False)
    status = models.CharField(max_length=16, default=AttemptStatus.PENDING)
    held_up = models.BooleanField(default=False)
    tries = models.PositiveIntegerField(default=0)
    needs_person = models.BooleanField(default=False)
    settled_by_person = models.BooleanField(default=False)
    contradicted = models.BooleanField(default=False)
    intended_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    settled_at = models.DateTimeField(null=True)

    class Meta(OfConversation.Meta):
        indexes = [
            models.Index(fields=["conversation", "turn"], name="attempt_by_turn"),
            models.Index(fields=["resource"], name="attempt_by_resource"),
            models.Index(fields=["status", "intended_at"], name="attempt_by_status"),
            models.Index(fields=["settled_at"], condition=models.Q(status="failure"), name="attempt_failed"),
            models.Index(
                fields=["intended_at"], condition=models.Q(settled_at=None), name="attempt_unsettled"
            ),
            models.Index(
                fields=["intended_at"], condition=models.Q(contradicted=True), name="attempt_contradicted"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["resource"],
                condition=models.Q(holds_resource=True),
                name="one_write_holds_a_resource",
            )
        ]

    @cached_property
    def write(self) -> Write:
        return read_record(self, "write_json", codecs.WRITE)


class Job(OfConversation):
    """Work that must happen. The row is the truth; a broker's message only wakes a worker."""

    class Kind(models.TextChoices):
        WORK = "work"  # process the conversation's waiting inputs
        WRITE = "write"
        RESOLVE = "resolve"  # learn an unknown outcome
        WAKE = "wake"
        ERASE = "erase"
        SEND_CODE = "send_code"
        DELIVER = "deliver"  # send one queue's deliveries
        ARTICLES = "articles"  # finish a playbook's `ArticleLoad`

    conversation = models.ForeignKey(  # type: ignore[assignment]
        Conversation, models.PROTECT, null=True, related_name="+", db_index=False
    )
    key = models.CharField(primary_key=True, max_length=96)
    kind = models.CharField(max_length=16)
    subject = models.CharField(max_length=64)
    due_at = models.DateTimeField()
    woken_at = models.DateTimeField(null=True)
    lease = models.CharField(max_length=32, blank=True)
    leased_until = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)  # claims since it last made progress
    error = models.CharField(max_length=200, blank=True)

    class Meta(OfConversation.Meta):
        indexes = [
            models.Index(fields=["conversation"], name="job_by_conversation"),
            models.Index(fields=["due_at"], name="job_by_time"),
        ]

    @property
    def owner_id(self) -> str:
        """The id of its conversation, which every kind but ARTICLES has."""
        assert self.conversation_id is not None
        return self.conversation_id


class RememberedRequest(models.Model):
    """An API call with an Idempotency-Key. It is written in the same transaction as its effect."""

    key = models.CharField(primary_key=True, max_length=32)  # a digest of the API key and the header
    fingerprint = models.CharField(max_length=32, blank=True)  # of the route and the body, until erased
    conversation_id = models.CharField(max_length=32)  # no foreign key: it outlives an erasure
    input = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["conversation_id"], name="remembered_by_conversation")]
