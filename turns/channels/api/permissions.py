from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

if TYPE_CHECKING:  # DRF's views import this module while they load.
    from rest_framework.views import APIView


class HasKey(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        return request.auth is not None


class IsChannel(HasKey):
    """Staff who could speak as a customer could confirm a request and then approve it."""

    code = "STAFF_KEY"
    message = "A user's key cannot act as the customer. Use a key from `warrant add_key NAME`, with no user."

    def has_permission(self, request: Request, view: "APIView") -> bool:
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
