"""Invariants that hold whatever the policy chose, each checked as early as possible."""

from collections.abc import Iterator
from typing import Literal

from turns.core.contracts.actions import Action, AwaitApproval, Read, Reply, StartWrite, Violation
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Request, State
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus, ControlMode, SlotStatus, StepStatus
from turns.core.contracts.validation import Validation
from turns.core.engine.arguments import ArgumentError, check_argument
from turns.core.engine.context import TurnContext
from turns.core.engine.names import Names
from turns.core.engine.state_machine import current_step
from turns.core.engine.unread import blocks_write

MAX_OPEN_REQUESTS = 5

_Failures = Iterator[tuple[str, str]]


class InvariantError(Exception):
    def __init__(self, violations: tuple[Violation, ...]) -> None:
        super().__init__(", ".join(violation.invariant for violation in violations))
        self.violations = violations


def check_state(state: State) -> tuple[Violation, ...]:
    return _violations("state", _state(state))


def check_action(action: Action, context: TurnContext) -> tuple[Violation, ...]:
    return _violations("action", _action(action, context))


def check_start(state: State, request: Request) -> tuple[Violation, ...]:
    """Check just before the commit that starts a write."""
    return _violations("commit", _consent(state, request))


def check_message(reply: Reply, validations: tuple[Validation, ...]) -> tuple[Violation, ...]:
    """Check just before the commit that sends a message."""
    passed = len(validations) == len(reply.parts) and all(validation.passed for validation in validations)
    return _violations(
        "commit", iter(() if passed else [("only_validated_text_leaves", "a part has not passed")])
    )


def _violations(point: Literal["state", "action", "commit"], broken: _Failures) -> tuple[Violation, ...]:
    return tuple(Violation(invariant=name, point=point, why=why) for name, why in broken)


def _state(state: State) -> _Failures:
    if len(state.requests) > MAX_OPEN_REQUESTS:
        yield "open_requests_are_bounded", f"{len(state.requests)} are open"
    for slots in (state.slots, *(request.slots for request in state.requests)):
        for name, slot in slots.items():
            if (slot.status is SlotStatus.VALID) != (slot.value is not None):
                yield "only_valid_slots_have_values", name
            if slot.status is not SlotStatus.UNKNOWN and not slot.evidence:
                yield "every_value_has_evidence", name
    for request in state.requests:
        behind = request.steps[current_step(request) + 1 :]
        if any(status is not StepStatus.PENDING for status in behind):
            yield "steps_run_in_order", request.scope
        if (
            request.approval
            and request.approval.status is ApprovalStatus.PENDING
            and not request.confirmation
        ):
            yield "approval_follows_confirmation", request.scope


def _action(action: Action, context: TurnContext) -> _Failures:
    state = context.state
    if action.base_version != state.version:
        yield "action_is_bound_to_its_version", f"planned on {action.base_version}, not {state.version}"
    if isinstance(action, Read | AwaitApproval | StartWrite):
        yield from _call(action, context)
    if isinstance(action, StartWrite):
        request = state.request(action.scope)
        yield from _consent(state, request) if request else [("write_has_an_intent", action.key)]
    if isinstance(action, Reply):
        if state.control is ControlMode.PERSON and action.type != "hand_over":
            yield "silent_while_a_person_drives", action.reason
        if sum(part.purpose in (Purpose.ASK, Purpose.CONFIRM, Purpose.OFFER) for part in action.parts) > 1:
            yield "one_question_at_a_time", action.reason
        for part in action.parts:
            yield from _part(part, context)


def _call(action: Read | AwaitApproval | StartWrite, context: TurnContext) -> _Failures:
    tool = context.playbook.tools.get(action.tool)
    if tool is None or (tool.effect == "read") != isinstance(action, Read):
        yield "only_listed_tools_are_called", action.tool
    elif set(action.arguments) != set(tool.arguments):
        yield "arguments_are_in_range", f"{action.tool} takes {', '.join(tool.arguments)}"
    else:
        for name, parameter in tool.arguments.items():
            try:
                check_argument(name, parameter, action.arguments[name])
            except ArgumentError as error:
                yield "arguments_are_in_range", str(error)


def _consent(state: State, request: Request) -> _Failures:
    attempt, approval = request.attempt, request.approval
    if attempt is None or attempt.started:
        yield "write_has_an_intent", request.scope
        return
    if blocks_write(state, request):
        yield "no_message_is_unread", attempt.key
    if request.confirmation is None or request.confirmation.evidence != attempt.confirmation:
        yield "write_is_confirmed", attempt.key
    if approval is None and attempt.approval is None:
        return
    if (
        approval is None
        or (approval.id, approval.status) != (attempt.approval, ApprovalStatus.APPROVED)
        or (approval.write.tool, approval.write.values) != (attempt.write.tool, attempt.write.values)
        or len({vote.by.id for vote in approval.votes if vote.approve}) < approval.needed
    ):
        yield "write_is_approved_exactly", attempt.key


def _part(part: Part, context: TurnContext) -> _Failures:
    if (part.purpose is Purpose.SUCCESS) != (part.receipt is not None):
        yield "success_has_a_receipt", part.reason
    # A receipt from an earlier input was checked then, and a person's settlement has no observation.
    if part.receipt and (observation := context.observations.get(part.receipt.evidence)):
        tool = part.receipt.actions[0]
        if (observation.status, observation.tool) != (AttemptStatus.SUCCESS, tool):
            yield "success_has_a_receipt", f"{part.receipt.evidence} is no success of {tool}"
    request, slot = context.state.request(part.scope), part.subject
    if (
        request
        and slot in context.playbook.slots
        # With a pick for each entry, it is asked for again until each has one.
        and not context.playbook.slots[slot].for_each
        and context.playbook.slots[slot].type != "records"  # and these until each entry is whole
        and Names(context, request).slot(slot).status is not SlotStatus.UNKNOWN
    ):
        yield "settled_points_stay_closed", slot
