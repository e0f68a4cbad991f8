"""The delivery status of each message. It is delivered only if there is a receipt."""

from collections.abc import Collection
from enum import StrEnum

from django.db.models import Count, Q

from turns.store.models import Delivery, DeliveryReceipt

Status = Delivery.Status


class DeliveryStatus(StrEnum):
    """Of several deliveries of one message, the status that is last in this list wins."""

    COMMITTED = "committed"
    FAILED = "failed"
    RETRYING = "retrying"  # it has failed so far
    UNKNOWN = "unknown"
    DELIVERED = "delivered"


_DOUBTFUL = Q(in_doubt=True) & ~Q(status=Status.DELIVERED)
_FAILED = Q(status=Status.FAILED)
_RETRYING = Q(status__in=Delivery.UNFINISHED) & ~Q(answer="")


def delivery_statuses(conversation_id: str, message_ids: Collection[str]) -> dict[str, DeliveryStatus]:
    found = dict.fromkeys(message_ids, DeliveryStatus.COMMITTED)
    deliveries = Delivery.objects.filter(
        conversation_id=conversation_id, reaches_customer=True, subject__in=found
    )
    for delivery in deliveries.only("conversation", "subject", "status", "in_doubt", "answer"):
        found[delivery.subject] = max(
            found[delivery.subject], _status_of(delivery), key=list(DeliveryStatus).index
        )
    receipts = DeliveryReceipt.objects.filter(message__in=found).values_list("message", flat=True)
    return found | dict.fromkeys(receipts, DeliveryStatus.DELIVERED)


def delivery_fingerprint(conversation_id: str) -> str:
    """Changes when the status of one of the conversation's messages does."""
    counts = Delivery.objects.filter(conversation_id=conversation_id, reaches_customer=True).aggregate(
        doubtful=Count("pk", filter=_DOUBTFUL),
        failed=Count("pk", filter=_FAILED),
        retrying=Count("pk", filter=_RETRYING),
    )
    receipts = DeliveryReceipt.objects.filter(conversation_id=conversation_id).count()
    return "-".join(map(str, (receipts, *counts.values())))


def _status_of(delivery: Delivery) -> DeliveryStatus:
    if delivery.in_doubt and delivery.status != Status.DELIVERED:
        return DeliveryStatus.UNKNOWN
    if delivery.status == Status.FAILED:
        return DeliveryStatus.FAILED
    return (
        DeliveryStatus.RETRYING
        if delivery.status in Delivery.UNFINISHED and delivery.answer
        else DeliveryStatus.COMMITTED
    )
