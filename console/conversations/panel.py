"""The state panel: one stored state, arranged for display. It computes no state itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery

from approvals.badges import APPROVAL, ATTEMPT, Badge
from approvals.display import shown
from console.conversations import badges
from console.conversations.labels import customer_of, task_label
from traces.descriptions import describe_input, describe_reason, describe_step
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.inputs import AgentCall, Correction, Edit, Identification, StartTask
from turns.core.contracts.state import UNKNOWN_SLOT, Output, Request, SlotState, State
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus, Lifecycle
from turns.core.engine.retry_step import can_retry
from turns.core.engine.state_machine import current_step, is_sent
from turns.core.engine.untold import untold_scopes
from turns.core.playbook.model import Playbook
from turns.store import codecs
from turns.store.models import ApprovalRecord, AttemptRecord, ClosedRequest, Input, Version
from turns.store.playbooks import playbook_of


@dataclass(frozen=True)
class ValueRow:
    label: str
    badge: Badge
    value: str = ""
    turn: str = ""  # in which it was set
    corrector: str = ""
    entered_by: str = ""
    vouched_by: str = ""
    from_agent: bool = False


@dataclass(frozen=True)
class StepRow:
    label: str
    badge: Badge
    conditional: bool
    output: Output | None  # of a generated step


@dataclass(frozen=True)
class WriteRow:
    """An approval or an attempt."""

    id: str
    what: str
    badge: Badge
    needs_person: bool = False


@dataclass(frozen=True)
class RequestCard:
    scope: str
    label: str
    badge: Badge
    is_open: bool
    can_close: bool
    can_retry: bool
    retries: str | None
    was_rejected: bool
    is_untold: bool
    stop: str
    slots: list[ValueRow]
    steps: list[StepRow]
    step: int  # the current step or the one that stopped, counted from 1
    approvals: list[WriteRow]
    attempts: list[WriteRow]


class Panel:
    """With `live`, also shows earlier approvals and attempts, with their current status."""

    def __init__(self, state: State, *, live: bool) -> None:
        self.state, self._live = state, live
        self.playbook = playbook = playbook_of(state.playbook)
        self.customer = customer_of(state, playbook)
        self.control_reason = _control_reason(state)
        requests = [(each, state.playbook) for each in reversed(state.requests)] + _closed_requests(state)
        # An agent's reads are in the transcript, and would bury what it was asked to do.
        requests = [pair for pair in requests if not (pair[0].call and not pair[0].call.is_write)]
        self._inputs = _source_inputs(state, [request for request, _ in requests])
        mine = {"conversation_id": state.conversation}
        self._approvals = list(ApprovalRecord.objects.filter(**mine).order_by("version")) if live else []
        self._attempts = list(AttemptRecord.objects.filter(**mine).order_by("intended_at")) if live else []

        names = [name for name, slot in playbook.slots.items() if slot.scope == "conversation"]
        self.slots = self._slot_rows(playbook, names, state.slots)
        self.held = self._slot_rows(playbook, state.held, state.held)
        self.permissions = [self._permission_row(name) for name in playbook.permissions]
        self.requests = [self._card(*pair) for pair in requests]

    def _slot_rows(
        self, playbook: Playbook, names: Iterable[str], slots: Mapping[str, SlotState]
    ) -> list[ValueRow]:
        rows = []
        for name in names:
            slot = slots.get(name, UNKNOWN_SLOT)
            source = self._inputs.get(input_number_of(slot.evidence[-1])) if slot.evidence else None
            payload = source.arrival.payload if source else None
            rows.append(
                ValueRow(
                    label=playbook.slots[name].label,
                    badge=badges.SLOT[slot.status],
                    value=shown(playbook, name, slot.value),
                    turn=source.turn if source else "",
                    corrector=payload.by.name if isinstance(payload, Correction) else "",
                    entered_by=payload.by.name if isinstance(payload, Edit | StartTask) else "",
                    vouched_by=payload.voucher if isinstance(payload, Identification) else "",
                    from_agent=isinstance(payload, AgentCall),
                )
            )
        return rows

    def _permission_row(self, name: str) -> ValueRow:
        label, given = self.playbook.permissions[name].label, self.state.permissions.get(name)
        if given is None:
            return ValueRow(label, badges.PERMISSION[None])
        turn = self._inputs[input_number_of(given.evidence)].turn
        return ValueRow(label, badges.PERMISSION[given.granted], turn=turn)

    def _card(self, request: Request, ran_under: str) -> RequestCard:
        playbook = playbook_of(ran_under)
        own = [name for name in playbook.task_slots[request.task] if playbook.slots[name].scope == "request"]
        plan = enumerate(zip(playbook.plans[request.task], request.steps, strict=True))
        return RequestCard(
            scope=request.scope,
            label=task_label(playbook, request.task),
            badge=badges.request_badge(request),
            is_open=request.lifecycle is Lifecycle.OPEN,
            can_close=self._live and request.lifecycle is Lifecycle.OPEN and not is_sent(request),
            can_retry=self._live and can_retry(self.state, request, ran_under),
            retries=request.retries,
            was_rejected=request.lifecycle is Lifecycle.REJECTED or request.rejected_before,
            is_untold=self._live and request.scope in untold_scopes(self.state),
            stop=describe_reason(request.stop.reason) if request.stop else "",
            slots=self._slot_rows(playbook, own, request.slots),
            steps=[
                StepRow(describe_step(each), badges.STEP[status], bool(each.when), request.outputs.get(index))
                for index, (each, status) in plan
            ],
            step=(request.stop.step if request.stop else current_step(request)) + 1,
            approvals=self._approval_rows(request),
            attempts=self._attempt_rows(request),
        )

    def _approval_rows(self, request: Request) -> list[WriteRow]:
        rows = {
            row.id: WriteRow(row.id, row.approval.write.what, APPROVAL[ApprovalStatus(row.status)])
            for row in self._approvals
            if row.scope == request.scope
        }
        if approval := request.approval:
            rows[approval.id] = WriteRow(approval.id, approval.write.what, APPROVAL[approval.status])
        return list(rows.values())

    def _attempt_rows(self, request: Request) -> list[WriteRow]:
        rows = {
            row.key: WriteRow(row.key, row.write.what, ATTEMPT[AttemptStatus(row.status)])
            for row in self._attempts
            if row.scope == request.scope
        }
        if attempt := request.attempt:
            badge = ATTEMPT[attempt.status]
            rows[attempt.key] = WriteRow(attempt.key, attempt.write.what, badge, attempt.needs_person)
        return list(rows.values())


def _control_reason(state: State) -> str:
    if state.control_reason != "TAKEN_OVER":
        return describe_reason(state.control_reason or "")
    applied = Version.objects.filter(conversation_id=state.conversation, number__lte=state.version)
    takeovers = Input.objects.filter(conversation_id=state.conversation, kind="take_over")
    return describe_input(
        takeovers.filter(number__in=applied.values("input")).latest("number").arrival.payload
    )


def _closed_requests(state: State) -> list[tuple[Request, str]]:
    """Newest first, each with the playbook version that it ran under."""
    rows = ClosedRequest.objects.filter(conversation_id=state.conversation, version__lte=state.version)
    closing = Version.objects.filter(conversation=OuterRef("conversation"), number=OuterRef("version"))
    return [
        (state.with_corrections(row.request), codecs.STATE.decode(row.state_json).playbook)
        for row in rows.annotate(state_json=Subquery(closing.values("state_json"))).order_by(
            "-version", "-id"
        )
    ]


def _source_inputs(state: State, requests: list[Request]) -> dict[int, Input]:
    owners = (state.slots, state.held, *(request.slots for request in requests))
    evidence = [ref for slots in owners for slot in slots.values() for ref in slot.evidence]
    evidence += [permission.evidence for permission in state.permissions.values()]
    numbers = set(map(input_number_of, evidence))
    rows = Input.objects.filter(conversation_id=state.conversation, number__in=numbers)
    return {row.number: row for row in rows}
