"""The notifications that a commit causes, by audience. The payloads for programs are a public format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from turns.core.contracts import events as e
from turns.core.contracts.articles import with_links
from turns.core.contracts.base import Value
from turns.core.contracts.replies import Purpose
from turns.core.contracts.state import UNKNOWN_SLOT, State
from turns.core.contracts.statuses import AttemptStatus, ControlMode, SlotStatus
from turns.core.contracts.trace import FINAL_RESULTS
from turns.core.engine.agent.status import report_call
from turns.core.engine.identity import is_proven
from turns.store.identity_codes import identity_check
from turns.store.models import ApprovalRecord, AttemptRecord, ClosedRequest, Delivery, Input, Message, Trace
from turns.store.playbooks import playbook_of

Topic = Delivery.Topic

REMINDER = timedelta(minutes=30)  # before an approval's deadline
# A lookup settles most unknown outcomes at once, and those need no notice.
UNKNOWN_NOTICE_DELAY = timedelta(seconds=5)
DIRECT_ANSWER_WINDOW = timedelta(minutes=1)  # an outcome this soon after a message is its answer


@dataclass(frozen=True)
class Item:
    topic: Topic
    subject: str
    payload: dict[str, Value] = field(default_factory=dict)
    delay: timedelta = timedelta()
    once: bool = False  # however many commits bring up this topic and subject


def instant(at: datetime) -> str:
    return at.astimezone(UTC).isoformat().replace("+00:00", "Z")


def customer_mailbox(state: State) -> str | None:
    """Where outcomes may be sent, if the playbook allows that and the customer has not refused."""
    rule = playbook_of(state.playbook).email_outcomes
    if rule is None or not (identity_check() == "trust" or is_proven(state, rule.to)):
        return None
    slot, permission = state.slots.get(rule.to, UNKNOWN_SLOT), state.permissions.get(rule.permission)
    refused = permission is not None and not permission.granted
    return str(slot.value) if slot.status is SlotStatus.VALID and not refused else None


@dataclass(frozen=True)
class Notifications:
    state: State
    turn: str
    events: Sequence[e.Event]
    messages: Sequence[Message]
    now: datetime

    def for_programs(self) -> Iterator[Item]:
        """Events first, then the messages about them."""
        for event in self.events:
            match event:
                case e.Propose():
                    yield self._approval(Topic.APPROVAL_REQUESTED, event.approval.id, "pending")
                case e.EndApproval():
                    yield self._approval(Topic.APPROVAL_ENDED, event.approval, event.status.value)
                case e.Settle() | e.Contradict():
                    yield self._outcome(AttemptRecord.objects.get(key=event.key), event.status)
                case e.MarkOutcomeUnknown() if (
                    attempt := AttemptRecord.objects.get(key=event.key)
                ).tries == 1:
                    yield self._outcome(attempt, AttemptStatus.UNKNOWN)
                case e.Close() if self.state.agent:
                    yield from self._call_ended(event.scope)
                case e.ChangeControl():
                    topic = Topic.HANDED_OVER if event.mode is ControlMode.PERSON else Topic.HANDED_BACK
                    yield self._event(topic, self.state.conversation)
        for message in self.messages:
            choices: Value = [choice.model_dump() for choice in message.choices]
            data = {"id": message.id, "role": str(message.role), "text": message.text, "choices": choices}
            sources: Value = [source.model_dump() for source in message.sources]
            yield self._event(Topic.MESSAGE, message.id, **data, sources=sources)

    def for_staff(self) -> Iterator[Item]:
        for event in self.events:
            match event:
                case e.Propose(approval=approval):
                    life = approval.expires_at - self.now
                    yield Item(Topic.APPROVAL_WAITS, approval.id)
                    yield Item(Topic.DEADLINE_NEARS, approval.id, delay=max(life - REMINDER, life / 2))
                # A restore does these to every open conversation at once, and reports them itself.
                case e.ChangeControl(mode=ControlMode.PERSON):
                    if not self._began_with("restored", "take_over", "operator_reply"):
                        yield Item(Topic.PERSON_NEEDED, self.state.conversation)
                case e.MarkOutcomeUnknown() if not self._began_with("restored"):
                    if event.needs_person:
                        yield Item(Topic.SETTLING_NEEDED, event.key, once=True)
                    elif AttemptRecord.objects.filter(key=event.key, tries=1).exists():
                        yield Item(Topic.OUTCOME_UNKNOWN, event.key, delay=UNKNOWN_NOTICE_DELAY)

    def for_customer(self) -> Iterator[Item]:
        rule, mailbox = playbook_of(self.state.playbook).email_outcomes, customer_mailbox(self.state)
        if rule is None or mailbox is None:
            return
        for message in self.messages:
            if _reports_outcome(message) and not self._is_triggered_by_unverified_sender(rule.to):
                text = with_links(message.text, message.sources)
                payload: dict[str, Value] = {"to": mailbox, "subject": rule.subject, "text": text}
                yield Item(Topic.LATE_OUTCOME, message.id, payload, rule.after)

    def _is_triggered_by_unverified_sender(self, slot: str) -> bool:
        """Otherwise anyone could make the business e-mail any address, by typing it and leaving the chat."""
        address = self.state.slots[slot]
        if is_proven(self.state, slot) or address.corrected_by or slot in self.state.identified:
            return False
        return Input.objects.filter(
            turn=self.turn, kind="message", accepted_at__gt=self.now - DIRECT_ANSWER_WINDOW
        ).exists()

    def _approval(self, topic: Topic, id: str, status: str) -> Item:
        record = ApprovalRecord.objects.defer("approval_json").get(id=id)
        expires_at = instant(record.expires_at)
        return self._event(
            topic, id, id=id, scope=record.scope, tool=record.tool, status=status, expires_at=expires_at
        )

    def _call_ended(self, scope: str) -> Iterator[Item]:
        """Not for a call that ends at once, since the agent has its answer."""
        if any(isinstance(event, e.OpenCall) and event.scope == scope for event in self.events):
            return
        request = ClosedRequest.objects.get(conversation_id=self.state.conversation, scope=scope).request
        if call := request.call:
            status = report_call(request, self.state, {}).status.value
            yield self._event(Topic.CALL_ENDED, call.id, id=call.id, tool=call.tool, status=status)

    def _outcome(self, attempt: AttemptRecord, status: AttemptStatus) -> Item:
        key = attempt.key
        return self._event(
            Topic.OUTCOME, key, id=key, scope=attempt.scope, tool=attempt.tool, status=status.value
        )

    def _event(self, topic: Topic, subject: str, **data: Value) -> Item:
        data = {"conversation": self.state.conversation, "turn": self.turn, **data}
        return Item(topic, subject, {"type": topic.value, "timestamp": instant(self.now), "data": data})

    def _began_with(self, *kinds: str) -> bool:
        return Input.objects.filter(turn=self.turn, kind__in=kinds).exists()


def _reports_outcome(message: Message) -> bool:
    # An outside agent's reply has an author, and follows Warrant's own report.
    if message.role != Message.Role.ASSISTANT or message.author:
        return False
    traces = Trace.objects.filter(conversation_id=message.conversation_id, input=message.input)
    stages = traces.filter(result__in=FINAL_RESULTS).latest("id").stages
    purposes = {part.purpose for part in stages.spoken[0].parts} if stages.spoken else set()
    # A refusal that answers no message ends a request that was waiting, as when an order ships meanwhile.
    unprompted_refusal = Purpose.REFUSAL in purposes and stages.extraction is None
    return unprompted_refusal or bool(purposes & {Purpose.SUCCESS, Purpose.NOT_DONE})
