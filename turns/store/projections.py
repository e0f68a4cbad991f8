"""Keeps the approval, attempt and job rows in step with a commit's events."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import F

from turns.core.contracts import events as e
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.inputs import Decision
from turns.core.contracts.state import Approval, State
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus
from turns.core.engine import holds
from turns.core.engine.merge_request import with_vote_applied
from turns.store import codecs, statements
from turns.store.attempts import update_attempt
from turns.store.identity_codes import expect_code
from turns.store.jobs import schedule, unschedule
from turns.store.models import ApprovalRecord, AttemptRecord, Input, Job
from turns.store.resources import lift_corrected, place_hold, resource_id

RECHECK_DELAY = timedelta(minutes=1)


@dataclass
class Projection:
    state: State
    turn: str
    now: datetime

    def follow(self, events: Iterable[e.Event]) -> list[str]:
        """Returns the jobs that are due at once."""
        due: list[str] = []
        for event in events:
            match event:
                case e.Propose():
                    self._propose(event)
                case e.CastVote() | e.RemoveVote() | e.EndApproval():
                    self._decide(event)
                case e.CreateIntent():
                    due += self._intend(event)
                case e.AttemptEvent() | e.Contradict():
                    self._attempt(event)
                case e.RequestCode():
                    expect_code(self.state.conversation, event.challenge.input)
                    due += self._schedule(Job.Kind.SEND_CODE, self.state.conversation, self.now)
                case e.ScheduleRetry():
                    self._schedule(Job.Kind.WAKE, f"{self.state.conversation}/{event.scope}", event.at)
        return due

    def _schedule(self, kind: Job.Kind, subject: str, at: datetime) -> list[str]:
        return schedule(self.state.conversation, kind, subject, at, self.now)

    def _propose(self, event: e.Propose) -> None:
        approval = event.approval
        ApprovalRecord.objects.create(
            id=approval.id,
            conversation_id=self.state.conversation,
            scope=event.scope,
            turn=self.turn,
            version=self.state.version,
            playbook_id=self.state.playbook,
            tool=approval.write.tool,
            approval_json=codecs.APPROVAL.encode(approval),
            created_at=self.now,
            expires_at=approval.expires_at,
        )
        self._schedule(Job.Kind.WAKE, approval.id, approval.expires_at)

    def _decide(self, event: e.CastVote | e.RemoveVote | e.EndApproval) -> None:
        record = ApprovalRecord.objects.get(id=event.approval)
        if not isinstance(event, e.EndApproval):
            approval = with_vote_applied(record.approval, event)
        else:
            approval = record.approval.replace(status=event.status)
            record.status, record.reason, record.ended_at = event.status, event.reason, self.now
            unschedule(Job.Kind.WAKE, record.id)
            self._update_holds(approval)
        record.approval_json = codecs.APPROVAL.encode(approval)
        record.save()

    def _update_holds(self, approval: Approval) -> None:
        if approval.status is ApprovalStatus.APPROVED:
            lift_corrected(approval.holds, approval.write, self.now)
        elif approval.status is ApprovalStatus.REJECTED:
            number = input_number_of(approval.votes[-1].evidence)
            decision = Input.objects.get(
                conversation_id=self.state.conversation, number=number
            ).arrival.payload
            assert isinstance(decision, Decision)
            hold = holds.after_rejection(approval, decision.reason)
            place_hold(hold, approval.write, self.state.conversation, self.now)

    def _intend(self, event: e.CreateIntent) -> list[str]:
        attempt = event.attempt
        record = AttemptRecord(
            key=attempt.key,
            conversation_id=self.state.conversation,
            scope=event.scope,
            turn=self.turn,
            playbook_id=self.state.playbook,
            tool=attempt.write.tool,
            write_json=codecs.WRITE.encode(attempt.write),
            resource=resource_id(attempt.write.resource),
            intended_at=self.now,
        )
        statements.insert(record)
        return self._schedule(Job.Kind.WRITE, attempt.key, self.now)

    def _attempt(self, event: e.AttemptEvent | e.Contradict) -> None:
        match event:
            case e.WithdrawIntent():
                AttemptRecord.objects.filter(key=event.key).delete()
                unschedule(Job.Kind.WRITE, event.key)
            case e.DelayAttempt():
                update_attempt(event.key, held_up=True)
            case e.StartAttempt():
                update_attempt(event.key, started_at=self.now)
            case e.DeferAttempt():
                update_attempt(event.key, started_at=None, holds_resource=False)
                self._schedule(Job.Kind.WRITE, event.key, event.until)
            case e.MarkOutcomeUnknown():
                AttemptRecord.objects.filter(key=event.key).update(
                    status=AttemptStatus.UNKNOWN, tries=F("tries") + 1, needs_person=event.needs_person
                )
                if event.next_try:
                    self._schedule(Job.Kind.RESOLVE, event.key, event.next_try)
            case e.Settle():
                update_attempt(
                    event.key,
                    status=event.status,
                    settled_at=self.now,
                    settled_by_person=event.by_person,
                    holds_resource=False,
                    needs_person=False,
                )
                # A person can be wrong, so lookups continue after they settle it.
                if event.by_person:
                    self._schedule(Job.Kind.RESOLVE, event.key, self.now + RECHECK_DELAY)
                else:
                    unschedule(Job.Kind.RESOLVE, event.key)
            case e.Contradict():
                update_attempt(event.key, status=event.status, contradicted=True)
                write = AttemptRecord.objects.get(key=event.key).write
                place_hold(
                    holds.after_contradiction(event.key, write), write, self.state.conversation, self.now
                )
