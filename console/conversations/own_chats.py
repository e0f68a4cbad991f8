"""Demo conversations in which the signed-in user acts as the customer.

Staff can send customer messages only to these, so they can never confirm for a real customer. Outside the
demo there are none, because a user acting as a customer could approve their own request.
"""

from django.http import HttpRequest

from console.playbooks.demo_mode import is_demo

_KEY = "own_chats"
_KEPT = 100


def own_chats(request: HttpRequest) -> list[str]:
    return list(request.session.get(_KEY, [])) if is_demo() else []


def is_own_chat(request: HttpRequest, conversation_id: str) -> bool:
    return conversation_id in own_chats(request)


def remember_chat(request: HttpRequest, conversation_id: str) -> None:
    request.session[_KEY] = [conversation_id, *own_chats(request)][:_KEPT]
