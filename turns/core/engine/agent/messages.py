"""What Warrant itself takes from a customer's message while an agent drives.

That is consent and its withdrawal, permissions, identity and a wish for a person. The agent answers the rest.
"""

from collections.abc import Iterator

from turns.core.contracts import events as e
from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.inputs import CustomerMessage, Refusal
from turns.core.contracts.state import UNKNOWN_SLOT, Confirmation, Question, Request, State
from turns.core.contracts.statuses import ApprovalStatus
from turns.core.engine import control, state_machine
from turns.core.engine.agent.calls import is_identity_locked
from turns.core.engine.identity import needs_proof
from turns.core.engine.late_replies import DOUBTED, doubted_yeses
from turns.core.engine.message.consent import doubt_yes
from turns.core.engine.message.draft import MAX_MISSES, MessageDraft
from turns.core.engine.message.withdrawals import close_withdrawn, withdrawals_in
from turns.core.reasons.inputs import InputReason

_SMALL_TALK = {SignalKind.GREET, SignalKind.THANK, SignalKind.PROGRESS}


def asks_for_a_value(state: State) -> bool:
    """Whether Warrant itself is collecting a value, as for a task that staff started."""
    return state.asked is not None and state.asked.kind == "slot"


class AgentMessageHandler:
    def __init__(self, draft: MessageDraft, message: CustomerMessage) -> None:
        assert draft.before.agent
        self.draft, self.message, self.router = draft, message, draft.router
        self.before, self.playbook, self.input = draft.before, draft.playbook, draft.input
        self.signals, self.unresolved = draft.signals, draft.unresolved  # as read, before any are dropped
        # The agent's own question, however worded, must never collect a yes for Warrant's.
        self.answers_agent = message.choice is None and message.seen in draft.before.agent.drafts

    def run(self) -> None:
        agent, asked = self.before.agent, self.before.asked
        if agent and agent.ended and not self._is_small_talk():
            self.router.emit([e.ForgetCalls()])
        if asked and asked.kind in ("confirm", "permission"):
            self._answer(asked)
        self._withdraw()
        self.router.emit(self._permissions())
        self.router.emit(self._identity())
        self.hold_confirmed_writes()
        doubted = doubted_yeses(self.before, self.message) if self.draft.refusal is DOUBTED else 0
        misses = self.before.misses + 1 if self.draft.refusal else 0
        self.router.emit([e.ReceiveMessage(input=self.input, misses=misses, doubted=doubted)])
        if reason := self._reason_to_hand_over(misses):
            self.router.emit(control.hand_over(self.router.state, self.playbook, *reason))

    def hold_confirmed_writes(self) -> None:
        """Only the agent knows what the message asks for, and it is not trusted to say so."""
        if self._is_small_talk() or self.message.answered:
            return
        number = self.before.unread[0] if self.message.kind == "reread" and self.before.unread else self.input
        for request in self.router.state.requests:
            earlier = self.before.request(request.scope)
            if not (request.confirmation and earlier and earlier.confirmation):
                continue
            if request.approval and request.approval.status is ApprovalStatus.PENDING:
                self.router.emit([e.HoldForMessage(scope=request.scope, message=number)])
            else:
                self.router.emit(state_machine.revoke_consent(request, "MESSAGE_UNREAD"))

    def _is_small_talk(self) -> bool:
        """Whether every word is a greeting, thanks, a progress question, or a yes to Warrant said again."""
        harmless = _SMALL_TALK if self.answers_agent else {*_SMALL_TALK, SignalKind.AFFIRM}
        if self.message.attachments or self.unresolved:
            return False
        if any(signal.kind not in harmless for signal in self.signals):
            return False
        read = {at for span in self.draft.spans.values() for at in range(*span)}
        return bool(read) and all(at in read for at, each in enumerate(self.message.text) if each.isalnum())

    def _answer(self, asked: Question) -> None:
        router, request = self.router, self.before.request(asked.scope)
        yes, no = self.draft.find(SignalKind.AFFIRM), self.draft.find(SignalKind.DENY)
        if request is None or asked.subject is None or not (answer := yes or no) or (yes and no):
            return
        if asked.since > self.message.seen or (yes and self.answers_agent):
            self.draft.refusal = Refusal(code="QUESTION_NOT_SEEN", why=InputReason.QUESTION_NOT_SEEN())
            router.emit([e.Remind(scope=request.scope)])
        elif yes and asked.kind == "confirm" and self._changes_something(request):
            return
        elif yes and doubted_yeses(self.before, self.message):
            doubt_yes(self.draft, request.scope)
            router.emit([e.Remind(scope=request.scope)])
        elif asked.kind == "permission":
            router.emit([e.Permit(permission=asked.subject, granted=answer is yes, evidence=answer.evidence)])
        elif no:
            router.emit([e.Deny(scope=request.scope, basis=asked.subject, evidence=no.evidence)])
            close_withdrawn(self.draft, request, no, "SUMMARY_DENIED")
        else:
            confirmation = Confirmation(basis=asked.subject, evidence=answer.evidence)
            router.emit([e.Confirm(scope=request.scope, confirmation=confirmation)])

    def _changes_something(self, request: Request) -> bool:
        return bool(self.unresolved) or any(self._is_change(each, request) for each in self.signals)

    def _is_change(self, signal: Signal, request: Request) -> bool:
        name = signal.subject or ""
        match signal.kind:
            case SignalKind.INFORM:
                return (self.before.slots | request.slots).get(name, UNKNOWN_SLOT).value != signal.value
            case SignalKind.SHORTHAND:  # "all of it" is a value, and the "it" of "do it" is none
                shorthand = self.playbook.slots[name].shorthand
                return bool(shorthand and shorthand.means)
            case SignalKind.DESCRIBE:
                return bool(name)
        return signal.kind in (SignalKind.AMEND, SignalKind.WITHDRAW, SignalKind.DECLINE)

    def _withdraw(self) -> None:
        # With no question open, a bare no can only be about the write that is waiting.
        is_bare_no = self.before.asked is None and not self.answers_agent and len(self.signals) == 1
        if len(self.router.state.requests) < len(self.before.requests):
            return
        for withdrawal in withdrawals_in(self.draft, is_bare_no):
            for request in withdrawal.requests:
                close_withdrawn(self.draft, request, withdrawal.signal)

    def _permissions(self) -> Iterator[e.Event]:
        for signal in self.signals:
            if signal.kind in (SignalKind.GRANT, SignalKind.REFUSE) and signal.subject:
                granted, current = (
                    signal.kind is SignalKind.GRANT,
                    self.before.permissions.get(signal.subject),
                )
                if current is None or current.granted != granted:
                    yield e.Permit(permission=signal.subject, granted=granted, evidence=signal.evidence)

    def _identity(self) -> Iterator[e.Event]:
        state, playbook = self.router.state, self.playbook
        for name in playbook.identity if needs_proof(playbook) else ():
            said = [s for s in self.signals if s.kind is SignalKind.INFORM and s.subject == name]
            is_open = playbook.slots[name].scope == "conversation" and not is_identity_locked(
                state, playbook, name
            )
            if is_open and len(said) == 1 and said[0].value != state.slots.get(name, UNKNOWN_SLOT).value:
                yield e.Inform(slot=name, value=said[0].value, evidence=(said[0].evidence,))

    def _reason_to_hand_over(self, misses: int) -> tuple[str, str | None] | None:
        if person := self.draft.find(SignalKind.PERSON):
            return "PERSON_REQUESTED", person.evidence
        if self.draft.refusal and misses >= MAX_MISSES:
            return self.draft.refusal.code, None
        changed = {event.permission for event in self.router.events if isinstance(event, e.Permit)}
        return ("CHANGED_AFTER_WRITE", None) if changed & set(self.before.written) else None


def reminders(state: State) -> list[e.Event]:
    """Events that have Warrant's open question asked again."""
    return [e.Remind(scope=request.scope) for request in state.requests if state_machine.is_asking(request)]
