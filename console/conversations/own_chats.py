"""The conversations in which a user plays the customer.

Only these can be typed into, so staff can never say yes in a real customer's name.
"""

from django.http import HttpRequest

_KEY = "own_chats"
_KEPT = 100


def own_chats(request: HttpRequest) -> list[str]:
    return list(request.session.get(_KEY, []))


def is_own_chat(request: HttpRequest, conversation_id: str) -> bool:
    return conversation_id in own_chats(request)


def remember_chat(request: HttpRequest, conversation_id: str) -> None:
    request.session[_KEY] = [conversation_id, *own_chats(request)][:_KEPT]
