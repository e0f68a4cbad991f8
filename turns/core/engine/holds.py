"""The hold that a rejection or a contradicted outcome puts on a resource."""

from turns.core.contracts.base import digest
from turns.core.contracts.state import Approval, ResourceHold, Write


def after_rejection(approval: Approval, reason: str) -> ResourceHold:
    write = approval.write
    return ResourceHold(
        id=approval.id,
        cause="wrong_details" if reason == "wrong_details" else "rejected",
        tool=write.tool,
        amount=write.amount,
        arguments=digest(write.values),
    )


def after_contradiction(key: str, write: Write) -> ResourceHold:
    return ResourceHold(id=key, cause="contradicted", tool=write.tool, amount=write.amount)
