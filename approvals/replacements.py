"""Links an approval to the one it replaces, the one that replaced it, and the edit between."""

from dataclasses import dataclass

from approvals.display import shown
from turns.core.contracts.evidence import evidence_id
from turns.core.contracts.inputs import Edit
from turns.core.contracts.statuses import ControlMode
from turns.store.models import ApprovalRecord, AttemptRecord, Input
from turns.store.playbooks import playbook_of
from turns.store.queries import evidence_by_id


@dataclass(frozen=True)
class Replacements:
    earlier: ApprovalRecord | None
    later: ApprovalRecord | None
    edit: Edit | None
    new_values: str
    customer: str  # of an edit that they have not confirmed: "asked", "said_no" or "with_person"
    attempt: AttemptRecord | None  # the edited write, if it needed no approval of its own


def replacements_of(record: ApprovalRecord) -> Replacements:
    others = list(ApprovalRecord.objects.filter(conversation_id=record.conversation_id, scope=record.scope))
    earlier = next((each for each in others if each.id == record.approval.replaces), None)
    later = next((each for each in others if each.approval.replaces == record.id), None)
    edit, playbook = _edit_of(record), playbook_of(record.playbook_id)
    values = edit.values if edit else {}
    new_values = ", ".join(
        f"{playbook.label_of(name)} {shown(playbook, name, values[name])}" for name in values
    )
    if edit is None or later:
        return Replacements(earlier, later, edit, new_values, "", None)
    attempts = AttemptRecord.objects.filter(conversation_id=record.conversation_id, scope=record.scope)
    attempt = next((each for each in attempts if each.write.step == record.approval.write.step), None)
    return Replacements(earlier, None, edit, new_values, "" if attempt else _customer_status(record), attempt)


def _customer_status(record: ApprovalRecord) -> str:
    state = record.conversation.state
    request = state.request(record.scope)
    if request is None or request.confirmation:
        return ""
    return "said_no" if request.denied else "with_person" if state.control is ControlMode.PERSON else "asked"


def _edit_of(record: ApprovalRecord) -> Edit | None:
    """The accepted edit. Refused edits have no evidence record."""
    if record.reason != "EDITED":
        return None
    edits = {
        evidence_id(stored.number, 1): payload
        for stored in Input.objects.filter(conversation_id=record.conversation_id, kind="edit")
        if isinstance(payload := stored.arrival.payload, Edit) and payload.approval == record.id
    }
    counted = evidence_by_id(record.conversation_id, edits)
    return next((edits[ref] for ref, evidence in counted.items() if evidence.kind == "edit"), None)
