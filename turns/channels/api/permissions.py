from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from turns.store.locks import load_conversation
from turns.store.models import Conversation

if TYPE_CHECKING:  # DRF's views import this module while they load.
    from rest_framework.views import APIView


def is_agent(request: Request) -> bool:
    return bool(getattr(request.auth, "agent", False))


def agent_name(request: Request) -> str:
    key: Any = request.auth
    return str(key.name)


class HasKey(BasePermission):
    """An agent's key reaches only the conversations that an agent drives."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if is_agent(request) and "id" in view.kwargs:
            with suppress(Conversation.DoesNotExist):  # the view says so
                if load_conversation(view.kwargs["id"]).state.agent is None:
                    self.code, self.message = "NOT_AN_AGENTS", "No agent drives this conversation."
                    return False
        return request.auth is not None


class IsAgent(HasKey):
    message = "This needs a key from `warrant add_key NAME --agent`."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return is_agent(request) and super().has_permission(request, view)


class IsChannel(HasKey):
    """Staff who could speak as a customer could confirm a request and then approve it."""

    code = "STAFF_KEY"
    message = "A user's key cannot act as the customer. Use a key from `warrant add_key NAME`, with no user."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if is_agent(request):
            self.code, self.message = "AGENT_KEY", "An agent's key cannot act as the customer."
            return False
        return super().has_permission(request, view) and not request.user.is_authenticated


def may(permission: str, *, without_user: bool = False) -> type[BasePermission]:
    """Allows a key whose user has the permission; and, if told, a channel's key, which has no user."""

    class May(HasKey):
        def has_permission(self, request: Request, view: "APIView") -> bool:
            if request.user.is_authenticated:
                self.message = f"The role of {request.user.get_username()} does not allow this."
                return request.user.has_perm(permission)
            self.message = "This key has no user, so it can only create and read conversations and messages."
            return without_user and super().has_permission(request, view)

    return May
