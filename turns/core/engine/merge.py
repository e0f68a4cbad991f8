"""Apply events to a state. This reads no text, playbook or clock."""

from collections.abc import Iterable
from typing import TypeVar, assert_never

from turns.core.contracts import events as e
from turns.core.contracts.replies import Purpose
from turns.core.contracts.state import UNKNOWN_SLOT, PermissionState, Request, SlotState, State
from turns.core.contracts.statuses import ControlMode, Lifecycle, SlotStatus, StepStatus
from turns.core.engine.agent.merge import apply_agent_event, note_event
from turns.core.engine.merge_request import (
    apply_to_request,
    open_request,
    tried,
    with_contributors,
    with_request,
)

_Item = TypeVar("_Item")
_CodeEvent = e.RequestCode | e.ResendCode | e.RejectCode | e.Prove
_SlotEvent = e.Inform | e.Decline | e.Correct | e.Enter | e.Vouch | e.RefuseValue


def fold(state: State, events: Iterable[e.Event]) -> State:
    for event in events:
        state = _apply(state, event)
    return state


def next_version(state: State, events: Iterable[e.Event]) -> tuple[State, list[Request]]:
    """The version after `state`, and the final form of each request that these events closed."""
    closed = []
    for event in events:
        if isinstance(event, e.Close):
            closed.append(apply_to_request(open_request(state, event.scope), event, state))
        state = _apply(state, event)
    return state.replace(version=state.version + 1), closed


def _apply(state: State, event: e.Event) -> State:
    if isinstance(event, e.AgentEvent):
        return apply_agent_event(state, event)
    if state.agent and (noted := note_event(state, state.agent, event)) is not state.agent:
        state = state.replace(agent=noted)
    match event:
        case e.Correct(scope=str(scope)) if state.has_closed(scope):
            slots = {**state.corrected.get(scope, {}), event.slot: _slot_after(UNKNOWN_SLOT, event)}
            return state.replace(corrected={**state.corrected, scope: slots})
        case e.Inform() | e.Decline() | e.Correct() | e.Enter() | e.Vouch() | e.RefuseValue():
            return _apply_to_slot(state, event)
        case e.RequestCode() | e.ResendCode() | e.RejectCode() | e.Prove():
            return _apply_to_identity(state, event)
        case e.Open():
            state = state.replace(repaired=(*state.repaired, event.repairs.key)) if event.repairs else state
            steps = (StepStatus.PENDING,) * event.steps
            request = Request(
                scope=event.scope,
                task=event.task,
                steps=steps,
                evidence=event.evidence,
                repairs=event.repairs,
                shaped_by=(event.by,) if event.by else (),
            )
            return state.replace(requests=(*state.requests, request), opened=state.opened + 1)
        case e.Reopen():
            return state.replace(
                requests=(*state.requests, event.request),
                opened=state.opened + 1,
                retried=(*state.retried, event.request.retries),
            )
        case e.RequestEvent():
            return _after_request_event(state, event)
        case _:
            return _apply_to_conversation(state, event)


_ConversationEvent = (
    e.HoldValue
    | e.Identify
    | e.Permit
    | e.CorrectPermission
    | e.Contradict
    | e.ReceiveMessage
    | e.DeferMessage
    | e.MarkRead
    | e.QueuePart
    | e.SendReply
    | e.DropDraft
    | e.WithholdReply
    | e.ChangeControl
    | e.SetSalt
    | e.AdoptPlaybook
)


def _apply_to_conversation(state: State, event: _ConversationEvent) -> State:  # noqa: C901 (one flat case an event)
    match event:
        case e.HoldValue(value=None):
            return state.replace(held=_without(state.held, event.slot))
        case e.HoldValue():
            held = SlotState(status=SlotStatus.VALID, value=event.value, evidence=event.evidence)
            return state.replace(held={**state.held, event.slot: held})
        case e.Identify():
            return state.replace(customer=event.customer)
        case e.Permit():
            permission = PermissionState(granted=event.granted, evidence=event.evidence)
            return state.replace(permissions={**state.permissions, event.permission: permission})
        case e.CorrectPermission():
            return _correct_permission(state, event)
        case e.Contradict():
            return _contradict(state, event)
        case e.ReceiveMessage():
            requests = tuple(request.replace(approver_asked=False) for request in state.requests)
            if asked := state.asked:
                answers = 0 if event.doubted else asked.answers + event.saw_question
                asked = asked.replace(answers=answers, doubted=event.doubted)
            return state.replace(
                requests=requests, unanswered=True, last_message=event.input, misses=event.misses, asked=asked
            )
        case e.DeferMessage():
            return state.replace(unread=(*state.unread, event.message))
        case e.MarkRead():
            unread = tuple(number for number in state.unread if number != event.message)
            return state.replace(unread=unread, last_message=event.input)
        case e.QueuePart():
            return state if event.part in state.owed else state.replace(owed=(*state.owed, event.part))
        case e.SendReply():
            requests = tuple(
                request.replace(told=event.standings.get(request.scope, request.told), remind=False)
                for request in state.requests
            )
            return state.replace(
                requests=requests, owed=(), unanswered=False, asked=event.question, dropped=0
            )
        case e.DropDraft():
            return state.replace(dropped=state.dropped + 1)
        case e.WithholdReply():
            return state.replace(owed=(), unanswered=False, asked=None)
        case e.ChangeControl():
            return _change_control(state, event)
        case e.SetSalt():
            return state.replace(salt=event.salt)
        case e.AdoptPlaybook():
            return state.replace(
                playbook=event.playbook,
                slots=_without(state.slots, *event.forget),
                held=_without(state.held, *event.forget),
                recent=_without(state.recent, *event.forget),
                customer=None if set(state.identified) & set(event.forget) else state.customer,
            )
    assert_never(event)


def _correct_permission(state: State, event: e.CorrectPermission) -> State:
    permissions = _without(state.permissions, event.permission)
    if event.granted is not None:
        permissions[event.permission] = PermissionState(
            granted=event.granted, evidence=event.evidence, corrected_by=event.by
        )
    requests = tuple(with_contributors(request, event.by) for request in state.requests)
    return state.replace(permissions=permissions, requests=requests)


def _change_control(state: State, event: e.ChangeControl) -> State:
    # Acknowledgements are stale by the time the assistant replies again. Outcomes are kept.
    transient = (Purpose.ACKNOWLEDGE, Purpose.HAND_OVER)
    return state.replace(
        control=event.mode,
        challenge=state.challenge if event.mode is ControlMode.PERSON else None,
        control_reason=event.reason if event.mode is ControlMode.PERSON else None,
        owed=tuple(part for part in state.owed if part.purpose not in transient and not part.choices),
        asked=None,
        unanswered=False,
        misses=0,
    )


def _apply_to_identity(state: State, event: _CodeEvent) -> State:
    if isinstance(event, e.RequestCode):
        return state.replace(challenge=event.challenge)
    if isinstance(event, e.Prove):
        return state.replace(challenge=None, proof=event.proof)
    if (challenge := state.challenge) is None:
        raise ValueError(f"a {event.type} event comes when no code was asked for")
    if isinstance(event, e.ResendCode):
        return state.replace(challenge=challenge.replace(resend=True))
    return state.replace(challenge=challenge.replace(wrong=challenge.wrong + 1))


def _apply_to_slot(state: State, event: _SlotEvent) -> State:
    owner = state if event.scope is None else open_request(state, event.scope)
    before = owner.slots.get(event.slot, UNKNOWN_SLOT)
    after = _slot_after(before, event)
    slots = _without(owner.slots, event.slot) if after == UNKNOWN_SLOT else {**owner.slots, event.slot: after}
    if isinstance(event, e.Inform) and event.recall:
        state = state.replace(recent={**state.recent, event.slot: after.replace(earlier=None)})
    elif event.slot in state.recent and state.recent[event.slot].value == before.value:
        state = state.replace(recent=_without(state.recent, event.slot))
    if isinstance(owner, State):
        return state.replace(slots=slots, customer=None if event.slot in state.identified else state.customer)
    if event.slot in owner.menus:
        # Earlier descriptions must not refill the slot if this value is cleared.
        owner = owner.replace(descriptions=tried(owner.descriptions, event.slot))
    return with_request(state, owner.replace(slots=slots, shorthand=_without(owner.shorthand, event.slot)))


def _slot_after(before: SlotState, event: _SlotEvent) -> SlotState:
    match event:
        case e.Inform():
            earlier = before.replace(earlier=None) if before.status is SlotStatus.VALID else None
            return SlotState(
                status=SlotStatus.VALID, value=event.value, evidence=event.evidence, earlier=earlier
            )
        case e.Decline():
            return SlotState(status=SlotStatus.DECLINED, evidence=(event.evidence,))
        case e.Correct():
            absent = SlotStatus.DECLINED if event.declined else SlotStatus.UNKNOWN
            status = absent if event.value is None else SlotStatus.VALID
            return SlotState(
                status=status, value=event.value, evidence=(event.evidence,), corrected_by=event.by
            )
        case e.Enter():
            return SlotState(
                status=SlotStatus.VALID, value=event.value, evidence=(event.evidence,), corrected_by=event.by
            )
        case e.Vouch():
            vouched = SlotState(
                status=SlotStatus.VALID, value=event.value, evidence=(event.evidence,), vouched=True
            )
            return UNKNOWN_SLOT if event.value is None else vouched
        case e.RefuseValue():
            return before.earlier if event.restore and before.earlier else UNKNOWN_SLOT


def _after_request_event(state: State, event: e.RequestEvent) -> State:
    request = apply_to_request(open_request(state, event.scope), event, state)
    others = tuple(other for other in state.requests if other.scope != event.scope)
    # A later "yes" must not answer a question that is answered or obsolete.
    asked = None if state.asked and state.asked.scope == event.scope else state.asked
    match event:
        case e.Close():
            # A compensation that ended before it did anything may be proposed again.
            unused_repair = (
                None if request.floor or event.lifecycle is Lifecycle.COMPLETED else request.repairs
            )
            repaired = tuple(
                key for key in state.repaired if unused_repair is None or key != unused_repair.key
            )
            return state.replace(requests=others, asked=asked, repaired=repaired)
        case e.Resume():
            return state.replace(requests=(*others, request))
        case e.Confirm() | e.Deny():
            state = state.replace(asked=asked)
        case e.AskCustomer():
            state = state.replace(asked=None)  # a yes is now for the approver
        case e.Propose() | e.CreateIntent():
            state = state.replace(proposed=state.proposed + 1)
        case e.StartAttempt() if request.attempt:
            state = state.replace(written=tuple(sorted({*state.written, *request.attempt.write.uses})))
        case e.Settle():
            state = _settle(state, event)
    return with_request(state, request)


def _settle(state: State, event: e.Settle) -> State:
    # A queued "I don't have its result yet" is no longer true.
    owed = tuple(p for p in state.owed if (p.scope, p.purpose) != (event.scope, Purpose.IN_PROGRESS))
    by_person = {event.key: event.status} if event.by_person else {}
    disprovable = {event.key: event.disprovable} if event.disprovable else {}
    return state.replace(
        owed=owed,
        settled_by_person={**state.settled_by_person, **by_person},
        disprovable={**state.disprovable, **disprovable},
    )


def _contradict(state: State, event: e.Contradict) -> State:
    state = state.replace(settled_by_person=_without(state.settled_by_person, event.key))
    if (settled := state.disprovable.get(event.key)) is None:
        return state
    # The outcome may still be queued, and is no longer true.
    owed = tuple(
        part
        for part in state.owed
        if settled.evidence not in (*part.evidence, part.receipt and part.receipt.evidence)
    )
    return state.replace(
        owed=owed, disprovable=_without(state.disprovable, event.key), disproved=(*state.disproved, event.key)
    )


def _without(mapping: dict[str, _Item], *names: str) -> dict[str, _Item]:
    return {name: item for name, item in mapping.items() if name not in names}
