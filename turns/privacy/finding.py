from django.db.models import Q

from turns.store.models import Conversation


def conversations_of_same_customer(conversation: Conversation) -> list[Conversation]:
    """This one, and the others whose customer gave the same identity. Newest first."""
    same = Q(customer=conversation.customer) if conversation.customer else Q(id=conversation.id)
    return list(Conversation.objects.filter(same).order_by("-updated_at"))
