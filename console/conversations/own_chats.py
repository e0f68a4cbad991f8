"""The conversations in which a user plays the customer.

Only these can be typed into, so staff can never say yes in a real customer's name. Outside the demo
there are none: whoever poses as a customer could go on to approve their own request.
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
