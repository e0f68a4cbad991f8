"""Whether an approver has asked the customer something, and whether the answer is in."""

from collections.abc import Sequence
from typing import Literal

from django.db.models import F

from turns.core.contracts.inputs import OperatorReply
from turns.store.models import ApprovalRecord, Input


def questions_on(records: Sequence[ApprovalRecord]) -> dict[str, Literal["asked", "answered"]]:
    """By the id of each pending approval that has one."""
    replies = Input.objects.filter(
        conversation_id__in={record.conversation_id for record in records},
        kind="operator_reply",
        number__lte=F("conversation__worked"),
    )
    asked = {each.approval for row in replies if isinstance(each := row.arrival.payload, OperatorReply)}
    return {
        record.id: "asked" if request.approver_asked else "answered"
        for record in records
        if record.id in asked and (request := record.conversation.state.request(record.scope))
    }
