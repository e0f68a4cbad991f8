"""Rows that are written once. The database refuses to change them: see `turns.store.append_only`."""

from functools import cached_property

from django.db import models

from turns.core.contracts.articles import ArticleSource
from turns.core.contracts.attachments import Attachment
from turns.core.contracts.choices import Button
from turns.core.contracts.events import Event
from turns.core.contracts.evidence import Evidence
from turns.core.contracts.inputs import AcceptedInput
from turns.core.contracts.state import Request, State
from turns.core.contracts.trace import Sentence, Stages
from turns.store import codecs
from turns.store.models.compressed import CompressedText
from turns.store.models.conversation import OfConversation
from turns.store.models.personal import PersonalText, read_record
from turns.store.upgrades import FORMAT, check_format


class History(OfConversation):
    link = models.PositiveIntegerField()  # its position in the chain: see `turns.store.hash_chain`
    seal = models.CharField(max_length=32)  # its hash

    class Meta(OfConversation.Meta):
        abstract = True


class Input(History):
    number = models.PositiveIntegerField()
    turn = models.CharField(max_length=32)
    kind = models.CharField(max_length=16)
    payload_json = PersonalText()
    accepted_at = models.DateTimeField()

    class Meta(History.Meta):
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="inputs_are_numbered")]
        indexes = [models.Index(fields=["turn"], name="input_by_turn")]

    @cached_property
    def arrival(self) -> AcceptedInput:
        payload = read_record(self, "payload_json", codecs.PAYLOAD)
        return AcceptedInput(number=self.number, accepted_at=self.accepted_at, payload=payload)


class Version(History):
    number = models.PositiveIntegerField()
    turn = models.CharField(max_length=32, blank=True)
    input = models.PositiveIntegerField(null=True)  # none for the first version and for a write's start
    format = models.PositiveSmallIntegerField(default=FORMAT)
    events_json = PersonalText()
    state_json = CompressedText()
    created_at = models.DateTimeField()

    class Meta(History.Meta):
        constraints = [
            models.UniqueConstraint(fields=["conversation", "number"], name="versions_are_numbered")
        ]

    @cached_property
    def events(self) -> tuple[Event, ...]:
        check_format(self.format)
        return read_record(self, "events_json", codecs.EVENTS)

    @cached_property
    def state(self) -> State:
        check_format(self.format)
        return read_record(self, "state_json", codecs.STATE)


class EvidenceRecord(History):
    ref = models.CharField(max_length=24)
    version = models.PositiveIntegerField()  # the conversation's version once this was recorded
    evidence_json = CompressedText()

    class Meta(History.Meta):
        constraints = [models.UniqueConstraint(fields=["conversation", "ref"], name="evidence_is_named_once")]

    @cached_property
    def evidence(self) -> Evidence:
        return read_record(self, "evidence_json", codecs.EVIDENCE)


class Trace(History):
    """One attempt to process an input, whether or not it was committed; or the start of a write."""

    turn = models.CharField(max_length=32)
    input = models.PositiveIntegerField(null=True)
    result = models.CharField(max_length=16)
    reason = models.CharField(max_length=64, blank=True)  # of the last planned action
    base_version = models.PositiveIntegerField()
    version = models.PositiveIntegerField(null=True)  # the version that it wrote, if anything changed
    stages_json = CompressedText()
    created_at = models.DateTimeField()

    class Meta(History.Meta):
        indexes = [
            models.Index(fields=["conversation", "input"], name="trace_by_input"),
            models.Index(fields=["turn"], name="trace_by_turn"),
            models.Index(fields=["created_at"], condition=models.Q(result="parked"), name="trace_parked"),
        ]

    @cached_property
    def stages(self) -> Stages:
        return read_record(self, "stages_json", codecs.STAGES)


class Message(History):
    class Role(models.TextChoices):
        CUSTOMER = "customer"
        ASSISTANT = "assistant"
        OPERATOR = "operator"

    id = models.CharField(primary_key=True, max_length=32)
    number = models.PositiveIntegerField()
    role = models.CharField(max_length=16, choices=Role)
    author = models.CharField(max_length=150, blank=True)  # an operator's name
    text = PersonalText()
    turn = models.CharField(max_length=32)
    input = models.PositiveIntegerField()  # the input that it is, or that it answers
    sentences_json = models.TextField(default="[]")
    choices_json = PersonalText(default="[]")
    sources_json = models.TextField(default="[]")
    attachments_json = PersonalText(default="[]")
    created_at = models.DateTimeField()

    class Meta(History.Meta):
        constraints = [
            models.UniqueConstraint(fields=["conversation", "number"], name="messages_are_numbered")
        ]
        indexes = [models.Index(fields=["turn"], name="message_by_turn")]

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return codecs.SENTENCES.decode(self.sentences_json)

    @cached_property
    def choices(self) -> tuple[Button, ...]:
        return read_record(self, "choices_json", codecs.CHOICES)

    @cached_property
    def sources(self) -> tuple[ArticleSource, ...]:
        return codecs.SOURCES.decode(self.sources_json)

    @cached_property
    def attachments(self) -> tuple[Attachment, ...]:
        return read_record(self, "attachments_json", codecs.ATTACHMENTS)


class ClosedRequest(History):
    scope = models.CharField(max_length=16)
    version = models.PositiveIntegerField()
    request_json = CompressedText()

    class Meta(History.Meta):
        constraints = [models.UniqueConstraint(fields=["conversation", "scope"], name="requests_close_once")]

    @cached_property
    def request(self) -> Request:
        return read_record(self, "request_json", codecs.REQUEST)
