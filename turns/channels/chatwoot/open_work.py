"""Conversations whose customer would never hear an outcome if their inbox were removed."""

from django.db.models import Exists, F, OuterRef, Q

from turns.core.contracts.statuses import AttemptStatus, Phase
from turns.store.models import ApprovalRecord, AttemptRecord, ChatwootConversation, Conversation, Job

# A request in these can reach a write or its outcome with no further word from the customer.
_UNDER_WAY = (Phase.CHECKING, Phase.AWAITING_APPROVAL, Phase.EXECUTING)


def count_awaiting_outcome(inbox_id: str) -> int:
    own = Q(conversation=OuterRef("pk"))
    linked = Conversation.objects.filter(Exists(ChatwootConversation.objects.filter(own, inbox=inbox_id)))
    unsettled = AttemptRecord.objects.filter(own, status__in=(AttemptStatus.PENDING, AttemptStatus.UNKNOWN))
    # An input that is not yet processed may be a yes.
    certain = Q(accepted__gt=F("worked")) | Q(Exists(unsettled))
    possible = linked.exclude(certain).filter(
        Exists(ApprovalRecord.objects.filter(own)) | Exists(Job.objects.filter(own))
    )
    return linked.filter(certain).count() + sum(
        any(request.phase in _UNDER_WAY for request in each.state.requests) for each in possible.iterator()
    )
