"""Flags, notes, answers and lookups. Cross-checks are not stored: they run on each request."""

from functools import cached_property

from django.db import models

from turns.core.contracts.evidence import Observation
from turns.store import codecs
from turns.store.models import Message
from turns.store.models.conversation import OfConversation
from turns.store.models.personal import PersonalText, read_record


class Drill(OfConversation):
    """Marks a conversation that was run with an injected fault."""

    class Meta(OfConversation.Meta):
        constraints = [models.UniqueConstraint(fields=["conversation"], name="one_drill_a_conversation")]


class Flag(OfConversation):
    """A sentence reported as wrong. The flag is open until it has a verdict."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="+", db_index=False)
    sentence = models.PositiveIntegerField()
    created_at = models.DateTimeField()
    verdict = models.CharField(max_length=16, blank=True)  # copied from its latest note that has a verdict

    class Meta(OfConversation.Meta):
        indexes = [models.Index(fields=["conversation"], name="flag_by_conversation")]
        constraints = [models.UniqueConstraint(fields=["message", "sentence"], name="one_flag_a_sentence")]

    @property
    def text(self) -> str:
        return self.message.text[slice(*self.message.sentences[self.sentence].span)]


class OfFlag(OfConversation):
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="+")
    by = models.CharField(max_length=150)
    created_at = models.DateTimeField()

    class Meta(OfConversation.Meta):
        abstract = True
        indexes = [models.Index(fields=["conversation"], name="%(class)s_by_conversation")]


class Note(OfFlag):
    """A report or a verdict on a flag. A new verdict is appended, and earlier ones are kept."""

    text = PersonalText(blank=True)
    verdict = models.CharField(max_length=16, blank=True)
    defect = models.CharField(max_length=16, blank=True)
    proposed = models.CharField(max_length=16, blank=True)  # the layer that Warrant proposed at the time


class Answer(OfFlag):
    question = models.CharField(max_length=64)
    yes = models.BooleanField(null=True)  # none: "I can't tell"

    class Meta(OfFlag.Meta):
        constraints = [models.UniqueConstraint(fields=["flag", "question"], name="one_answer_a_question")]


class Lookup(OfFlag):
    """A receipt looked up during diagnosis. It never changes the conversation's state."""

    observation_json = PersonalText()

    @cached_property
    def observation(self) -> Observation:
        return read_record(self, "observation_json", codecs.OBSERVATION)
