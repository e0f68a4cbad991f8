"""Playbook versions, prompts and switches. They hold no customer data."""

from functools import lru_cache

from django.db import models

from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.model import Playbook
from turns.store.models.reason_field import ReasonField

_parse_once = lru_cache(maxsize=64)(parse_playbook)


class PlaybookVersion(models.Model):
    # A digest of the content, so a version can be cached by id indefinitely.
    id = models.CharField(primary_key=True, max_length=32)
    name = models.CharField(max_length=64)
    number = models.PositiveIntegerField()
    source = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="playbooks_are_numbered")]

    @property
    def playbook(self) -> Playbook:
        return _parse_once(self.source)


class ActivePlaybook(models.Model):
    name = models.CharField(primary_key=True, max_length=64)
    version = models.ForeignKey(PlaybookVersion, models.PROTECT, related_name="+")

    class Meta:
        default_permissions = ()


class Activation(models.Model):
    """One change of a playbook's active version."""

    version = models.ForeignKey(PlaybookVersion, models.PROTECT, related_name="+")
    replaced = models.ForeignKey(PlaybookVersion, models.PROTECT, related_name="+", null=True, db_index=False)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()


class Prompt(models.Model):
    """The fixed part of a model's prompt, kept once however many calls use it."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    text = models.TextField()

    class Meta:
        default_permissions = ()


class Pause(models.Model):
    """While this row exists, its tool is not called."""

    EVERY_TOOL = "*"  # every write, that is
    ASSISTANT = "(assistant)"  # every write too, and each customer who writes goes to a person

    tool = models.CharField(primary_key=True, max_length=64)
    reason = ReasonField(max_length=200)
    since = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()


class ForcedApproval(models.Model):
    """While this row exists, every write of its tool needs an approval."""

    tool = models.CharField(primary_key=True, max_length=64)
    since = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "turns_caution"
        default_permissions = ()
