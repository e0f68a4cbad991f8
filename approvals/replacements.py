"""Links an approval to the one it replaces, the one that replaced it, and the edit between."""

from dataclasses import dataclass

from approvals.display import label_of, shown
from turns.core.contracts.evidence import evidence_id
from turns.core.contracts.inputs import Edit
from turns.store.models import ApprovalRecord, Input
from turns.store.playbooks import playbook_of
from turns.store.queries import evidence_by_id


@dataclass(frozen=True)
class Replacements:
    earlier: ApprovalRecord | None
    later: ApprovalRecord | None
    edit: Edit | None
    new_values: str
    awaits_customer: bool


def replacements_of(record: ApprovalRecord) -> Replacements:
    others = list(ApprovalRecord.objects.filter(conversation_id=record.conversation_id, scope=record.scope))
    earlier = next((each for each in others if each.id == record.approval.replaces), None)
    later = next((each for each in others if each.approval.replaces == record.id), None)
    edit, playbook = _edit_of(record), playbook_of(record.playbook_id)
    values = edit.values if edit else {}
    new_values = ", ".join(
        f"{label_of(name, playbook)} {shown(playbook, name, values[name])}" for name in values
    )
    request = record.conversation.state.request(record.scope)
    awaits = request is not None and request.confirmation is None and request.attempt is None
    return Replacements(earlier, later, edit, new_values, awaits and later is None)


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
