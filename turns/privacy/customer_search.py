from django.db.models import Q, QuerySet

from turns.store.models import Conversation


def of_same_customer(conversation: Conversation) -> QuerySet[Conversation]:
    """This one, and the others whose customer gave the same identity or was found as the same account."""
    same = Q(id=conversation.id)
    if conversation.customer:
        same |= Q(customer=conversation.customer)
    if conversation.account:
        same |= Q(account=conversation.account)
    return Conversation.objects.filter(same)


def conversations_of_same_customer(conversation: Conversation) -> list[Conversation]:
    return list(of_same_customer(conversation).order_by("-updated_at"))
