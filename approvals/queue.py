"""Which approvals a person sees, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal
from urllib.parse import urlencode

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from approvals.available_actions import AvailableActions, Viewer, status_of
from approvals.claims import claim_on
from approvals.display import amount_of, consequence_of
from approvals.models import Claim
from approvals.replacements import replacements_of
from turns.core.contracts.inputs import OperatorReply
from turns.core.contracts.statuses import ApprovalStatus
from turns.store.models import ApprovalRecord, AttemptRecord, Input, Message
from turns.store.playbooks import playbook_of

NEAR_DEADLINE = timedelta(minutes=30)
# Capped because the list is counted and filtered in full. Older decisions are on the Turns page.
DECIDED_SHOWN = 500


@dataclass(frozen=True)
class Filter:
    show: str = ""  # every waiting approval; or "mine", "unclaimed" or "decided"
    tool: str = ""

    @property
    def query(self) -> str:
        chosen = {name: value for name, value in vars(self).items() if value}
        return f"?{urlencode(chosen)}" if chosen else ""


@dataclass(frozen=True)
class Entry:
    """One row of the queue: an approval as one user sees it now."""

    record: ApprovalRecord
    status: ApprovalStatus
    available: AvailableActions
    claim: Claim | None
    claimed_by_viewer: bool
    is_urgent: bool
    amount: str
    consequence: str
    question: str  # "asked" or "answered", if an approver asked the customer something

    @cached_property
    def edited_write(self) -> AttemptRecord | None:
        return replacements_of(self.record).attempt if self.record.reason == "EDITED" else None


def entry_of(record: ApprovalRecord, viewer: Viewer, now: datetime, question: str = "") -> Entry:
    claim, write, playbook = claim_on(record, now), record.approval.write, playbook_of(record.playbook_id)
    return Entry(
        record=record,
        status=status_of(record, now),
        available=viewer.available(record, now),
        claim=claim,
        claimed_by_viewer=claim is not None and str(claim.user_id) == viewer.id,
        is_urgent=record.expires_at - now <= NEAR_DEADLINE,
        amount=amount_of(write, playbook),
        consequence=consequence_of(write, playbook),
        question=question,
    )


def waiting(now: datetime) -> QuerySet[ApprovalRecord]:
    # Approvals requested outside working hours share a deadline, so the oldest goes first.
    return ApprovalRecord.objects.filter(_is_waiting(now)).order_by("expires_at", "created_at", "id")


def listed(chosen: Filter, viewer: Viewer, now: datetime) -> QuerySet[ApprovalRecord]:
    records, claimed = waiting(now), Q(claim__expires_at__gt=now)
    if chosen.show == "decided":
        records = _recently_ended(now).order_by(Coalesce("ended_at", "expires_at").desc(), "id")
    elif chosen.show == "mine":
        records = records.filter(claimed, claim__user=int(viewer.id))
    elif chosen.show == "unclaimed":
        records = records.exclude(claimed)
    return (records.filter(tool=chosen.tool) if chosen.tool else records).select_related(
        "claim__user", "conversation"
    )


def next_after(
    current: ApprovalRecord, chosen: Filter, viewer: Viewer, now: datetime
) -> ApprovalRecord | None:
    """The next approval that this user can approve and no colleague has claimed. Wraps around."""
    others = listed(chosen, viewer, now).filter(_is_waiting(now)).exclude(id=current.id)
    newer = Q(created_at__gt=current.created_at) | Q(created_at=current.created_at, id__gt=current.id)
    later = Q(expires_at__gt=current.expires_at) | (Q(expires_at=current.expires_at) & newer)
    for records in (others.filter(later), others.exclude(later)):
        for record in records.iterator(chunk_size=100):
            entry = entry_of(record, viewer, now)
            if (entry.available.approve or not viewer.decides) and (
                not entry.claim or entry.claimed_by_viewer
            ):
                return record
    return None


def _recently_ended(now: datetime) -> QuerySet[ApprovalRecord]:
    """Includes approvals that are past their deadline but not yet recorded as expired."""
    ended = Q(ended_at__isnull=False)
    times = ApprovalRecord.objects.filter(ended).order_by("-ended_at").values_list("ended_at", flat=True)
    if oldest := times[DECIDED_SHOWN - 1 :].first():
        ended = Q(ended_at__gte=oldest)
    return ApprovalRecord.objects.filter(ended | Q(status=ApprovalStatus.PENDING, expires_at__lte=now))


def _is_waiting(now: datetime) -> Q:
    return Q(status=ApprovalStatus.PENDING, expires_at__gt=now)


def questions_on(records: Sequence[ApprovalRecord]) -> dict[str, Literal["asked", "answered"]]:
    """Question status by approval id, for pending approvals that have a question."""
    replies = Input.objects.filter(
        conversation_id__in={record.conversation_id for record in records},
        kind="operator_reply",
        number__lte=F("conversation__worked"),
    ).order_by("number")
    asked = {p.approval: row.number for row in replies if isinstance(p := row.arrival.payload, OperatorReply)}
    # The state does not show an answer that came while a person had the conversation.
    written = Message.objects.filter(role=Message.Role.CUSTOMER)
    return {
        record.id: "answered"
        if written.filter(conversation_id=record.conversation_id, input__gt=asked[record.id]).exists()
        else "asked"
        for record in records
        if record.id in asked and record.status == ApprovalStatus.PENDING
    }
