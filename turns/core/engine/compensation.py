"""Follow a wrong write with a compensating request, or a wrong reply with a correction."""

from turns.core.contracts import events as e
from turns.core.contracts.evidence import InputEvidence
from turns.core.contracts.inputs import Compensation, Retraction
from turns.core.contracts.replies import FactSource
from turns.core.contracts.state import UNKNOWN_SLOT, ObservationRef, Repair, Request, SlotState, State
from turns.core.contracts.statuses import AttemptStatus, Lifecycle
from turns.core.engine import state_machine
from turns.core.engine.context import TurnContext
from turns.core.engine.control import resume_assistant
from turns.core.engine.corrections import too_many_requests
from turns.core.engine.moves import InputEvents, Move, refuse
from turns.core.engine.parts import phrase, slot_fact, task_fact, value_fact
from turns.core.reasons.inputs import InputReason


def compensate(context: TurnContext, compensation: Compensation, evidence: str) -> InputEvents:
    """Open an ordinary request, subject to gates, confirmation, approval and validation."""
    state, playbook = context.state, context.playbook
    task = playbook.compensation_of(compensation.tool)
    if task is None:
        return refuse("NO_COMPENSATION", InputReason.NO_COMPENSATION(tool=compensation.tool))
    if compensation.key in state.repaired:
        return refuse("ALREADY_COMPENSATED", InputReason.ALREADY_COMPENSATED())
    if refusal := too_many_requests(state):
        return InputEvents(refusal=refusal)
    scope = state.next_scope
    receipt = ObservationRef(
        evidence=compensation.receipt, arguments=compensation.key, status=AttemptStatus.SUCCESS
    )
    opened = e.Open(
        scope=scope,
        task=task,
        steps=len(playbook.plans[task]),
        evidence=evidence,
        by=compensation.by.id,
        repairs=Repair(
            key=compensation.key,
            receipt=receipt,
            scope=compensation.scope,
            sent=compensation.sent,
            outdated=compensation.outdated,
        ),
    )
    corrected = state.corrected.get(compensation.scope or "", {})
    carried = (
        # Whoever corrected a value may not approve a write that uses it.
        e.Enter(
            scope=scope, slot=given.slot, value=given.value, evidence=own.evidence[0], by=own.corrected_by
        )
        if (own := corrected.get(given.slot))
        else e.Inform(scope=scope, slot=given.slot, value=given.value, evidence=given.evidence)
        for given in compensation.values
        if given.slot in playbook.task_slots[task] and playbook.slots[given.slot].scope == "request"
    )
    return InputEvents(
        [*resume_assistant(state, evidence), opened, *carried],
        [InputEvidence(kind="compensation", id=evidence)],
    )


def withdraw_if_unneeded(context: TurnContext, request: Request) -> Move | None:
    """Withdraw a compensation that has done nothing yet, once its write's values all stand again."""
    repair = request.repairs
    if not (repair and repair.outdated) or request.floor or state_machine.is_sent(request):
        return None
    if not all(_stands(context.state, request, repair, name) for name in repair.sent):
        return None
    task = task_fact(context.playbook, request.task)
    notice = phrase(context.playbook, "withdrawn", task, scope=request.scope)
    return Move(
        [e.QueuePart(part=notice), *state_machine.close(request, Lifecycle.WITHDRAWN, "VALUES_PUT_BACK")]
    )


def _stands(state: State, request: Request, repair: Repair, name: str) -> bool:
    if permission := state.permissions.get(name):
        return permission.granted == repair.sent[name]
    source = state.request(repair.scope)
    slots = source.slots if source else state.corrected.get(repair.scope or "", {})
    if slot := (slots | state.slots | request.slots).get(name):
        return slot.value == repair.sent[name]
    return repair.sent[name] is None or name not in repair.outdated


def can_retract(state: State, name: str, held: SlotState) -> bool:
    """Whether staff corrected the slot, or a write has sent out an earlier value of it."""
    return bool(held.corrected_by) or name in state.written


def retract(context: TurnContext, retraction: Retraction, evidence: str) -> InputEvents:
    """Tell the customer the corrected value, in the playbook's wording."""
    state, playbook, name = context.state, context.playbook, retraction.slot
    owner = state if retraction.scope is None else state.request(retraction.scope)
    held = owner.slots.get(name, UNKNOWN_SLOT) if owner else UNKNOWN_SLOT
    for carried in () if owner else retraction.values:
        held = SlotState(value=carried.value, evidence=carried.evidence, corrected_by=retraction.by.id)
    if name not in playbook.slots or not can_retract(state, name, held):
        return refuse("NOTHING_TO_RETRACT", InputReason.NOTHING_TO_RETRACT())
    facts = [slot_fact(playbook, name)]
    if held.value is not None:
        facts.append(value_fact(playbook, name, held.value, FactSource.COMMITTED_STATE, held.evidence))
    wording = "correction_cleared" if held.value is None else "correction"
    notices = [phrase(playbook, wording, *facts, scope=retraction.scope, evidence=(evidence,))]
    if retraction.after_write:
        # After "I have refunded $12", "the right amount is $21" would read as a refund of $21.
        notices.append(phrase(playbook, "correction_only", scope=retraction.scope, evidence=(evidence,)))
    return InputEvents(
        [*resume_assistant(state, evidence), *(e.QueuePart(part=notice) for notice in notices)],
        [InputEvidence(kind="retraction", id=evidence)],
    )
