"""Rows that remain after a conversation is erased. They hold no customer data."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from turns.store import codecs
from turns.store.models.reason_field import ReasonField


class AuditEntry(models.Model):
    class Act(models.TextChoices):
        SIGN_IN = "sign_in", _("Signed in")
        SIGN_OUT = "sign_out", _("Signed out")
        PASSWORD = "password", _("Changed their password")
        DECISION = "decision", _("Decided an approval")
        WITHDRAW_VOTE = "withdraw_vote", _("Took back a vote")
        EDIT = "edit", _("Edited an approval")
        SETTLEMENT = "settlement", _("Settled a write")
        CORRECTION = "correction", _("Issued a correction")
        COMPENSATION = "compensation", _("Proposed a compensation")
        RETRACTION = "retraction", _("Sent a correcting message")
        TAKE_OVER = "take_over", _("Took over")
        HAND_BACK = "hand_back", _("Handed back")
        OPERATOR_REPLY = "operator_reply", _("Wrote to a customer")
        START_TASK = "start_task", _("Started a task")
        CLOSE_REQUEST = "close_request", _("Closed a request")
        RETRY_STEP = "retry_step", _("Retried a step")
        DISMISSAL = "dismissal", _("Dismissed a notice")
        LIFT_HOLD = "lift_hold", _("Lifted a hold")
        FLAG = "flag", _("Flagged a sentence")
        DIAGNOSIS = "diagnosis", _("Worked on a diagnosis")
        VERDICT = "verdict", _("Recorded a verdict")
        REVEAL = "reveal", _("Revealed personal values")
        ERASURE_REQUEST = "erasure_request", _("Asked for an erasure")
        ERASURE_CANCEL = "erasure_cancel", _("Cancelled an erasure")
        ERASURE = "erasure", _("Erased a conversation")
        SWITCH = "switch", _("Set a switch")
        PLAYBOOK = "playbook", _("Activated a playbook")
        ARTICLES = "articles", _("Loaded help articles")
        DRAFT = "draft", _("Saved or discarded a draft playbook")
        CASE = "case", _("Kept or removed a regression case")
        LABEL = "label", _("Labelled an output")
        CALIBRATION = "calibration", _("Calibrated the judge")
        DESTINATION = "destination", _("Changed a destination")
        RESEND = "resend", _("Sent a delivery again")
        SITE = "site", _("Changed a widget's site")
        USER = "user", _("Added or changed a user")
        KEY = "key", _("Created or revoked a key")
        EXPORT = "export", _("Exported a file")
        BACKUP = "backup", _("Made a backup")
        RESTORE = "restore", _("Restored a backup")
        REFUSED = "refused", _("Tried something that was refused")

    at = models.DateTimeField()
    actor = models.CharField(max_length=150)
    actor_id = models.CharField(max_length=32, blank=True)
    act = models.CharField(max_length=24, choices=Act)
    subject = models.CharField(max_length=150, blank=True)
    conversation = models.CharField(max_length=32, blank=True)
    detail = ReasonField(blank=True, codec=codecs.AUDIT_DETAIL)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=[name, "id"], name=f"audit_by_{name}")
            for name in ("actor", "act", "subject", "conversation")
        ]


class Tombstone(models.Model):
    """Marks an erased conversation. The triggers allow deleting history only if it has a tombstone."""

    conversation = models.CharField(primary_key=True, max_length=32)
    cause = models.CharField(max_length=16)
    erased_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
