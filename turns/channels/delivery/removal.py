from datetime import datetime

from django.db import transaction

from turns.channels.delivery import health
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import Delivery, Destination


@transaction.atomic
def remove_destination(destination: Destination, now: datetime) -> None:
    own, why = Delivery.objects.filter(destination=destination.id), DeliveryReason.DESTINATION_REMOVED()
    own.filter(status=Delivery.Status.WAITING).update(status=Delivery.Status.SKIPPED, answer=why)
    own.filter(status__in=Delivery.UNDELIVERED).update(dismissed=True)
    health.reset(destination, now)  # so that its jobs run, find nothing, and finish
    destination.delete()
