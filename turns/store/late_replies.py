"""Sends of a message that can reach the customer after a later one. Call these under the conversation's lock.

`Delivery.late_tries` maps each such try to the last input whose reply it can have followed. That is None
while the try may still arrive: its worker has not reported, or got no answer.
"""

from django.db.models import Exists, OuterRef

from turns.store.models import Conversation, Delivery, DeliveryReceipt, Message

# Stands for all the unanswered tries to a receiver that deduplicates, since it shows at most one of them.
_REPEATED = "repeated"


def note_started(delivery: Delivery) -> None:
    if delivery.reaches_customer and delivery.topic == Delivery.Topic.MESSAGE:
        delivery.late_tries[str(delivery.tries)] = None


def note_unanswered(delivery: Delivery, number: int, deduplicates: bool) -> None:
    if deduplicates and _remove(delivery, number):
        delivery.late_tries[_REPEATED] = None


def note_refused(delivery: Delivery, number: int) -> None:
    _remove(delivery, number)


def note_answered(delivery: Delivery, number: int, conversation: Conversation) -> None:
    """The receiver has answered this try, and may have shown it."""
    if _remove(delivery, number):
        delivery.late_tries.pop(_REPEATED, None)
        if _is_overtaken(delivery, conversation):
            delivery.late_tries[str(number)] = conversation.worked


def note_arrived(conversation: Conversation, delivery_id: str, number: int) -> None:
    """The receiver says by other means that it has this try, which therefore cannot arrive later."""
    for delivery in Delivery.objects.filter(conversation=conversation, id=delivery_id).exclude(late_tries={}):
        note_answered(delivery, number, conversation)
        delivery.save(update_fields=["late_tries"])


def count_late_replies(conversation: Conversation) -> int:
    """How many other messages can have arrived after the open question, if a yes to it gives consent."""
    asked = conversation.state.asked
    if asked is None or asked.kind not in ("confirm", "permission"):
        return 0
    own = Delivery.objects.filter(conversation=conversation).exclude(late_tries={})
    # The same question again misleads nobody, and a channel that fetched a message knows it by its id.
    same = Message.objects.filter(role=Message.Role.ASSISTANT, author="", input__gte=asked.since)
    fetched = DeliveryReceipt.objects.filter(message=OuterRef("subject"), delivery="")
    late = own.exclude(Exists(same.filter(id=OuterRef("subject")))).exclude(Exists(fetched))
    return sum(
        follows is None or follows >= asked.since
        for tries in late.values_list("late_tries", flat=True)
        for follows in tries.values()
    )


def _remove(delivery: Delivery, number: int) -> bool:
    """False unless the try could still arrive, so that only the first report of its end counts."""
    is_open = delivery.late_tries.get(str(number), 0) is None
    if is_open:
        del delivery.late_tries[str(number)]
    return is_open


def _is_overtaken(delivery: Delivery, conversation: Conversation) -> bool:
    later = Delivery.objects.filter(conversation=conversation, lane=delivery.lane, number__gt=delivery.number)
    passed = Message.objects.filter(id=delivery.subject, input__lt=conversation.handed)
    return later.filter(tries__gt=0).exists() or passed.exists()
