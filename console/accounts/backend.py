"""Permissions by role. Other apps call `has_perm` and do not depend on roles."""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import Model

from console.models import Role, User

BACKEND = "console.accounts.backend.RoleBackend"

_READ_AND_CHAT = {
    "turns.view_conversation",
    "turns.view_approval",
    "turns.view_trace",
    "turns.view_delivery",
    "turns.chat",
}
_SUPPORT = _READ_AND_CHAT | {"turns.decide_approval", "turns.take_over", "turns.see_personal", "turns.resend"}

PERMISSIONS: dict[str, set[str]] = {
    Role.SUPPORT: _SUPPORT,
    Role.ENGINEER: _READ_AND_CHAT | {"turns.diagnose", "turns.draft_playbook"},
    Role.SUPERVISOR: _SUPPORT
    | {
        "turns.supervise",
        "turns.erase",
        "turns.view_audit",
        "turns.correct_state",
        "turns.diagnose",
        "turns.draft_playbook",
        "turns.activate_playbook",
    },
    Role.ADMIN: {"console.manage_users", "turns.view_audit", "turns.view_delivery", "turns.resend"},
}


class RoleBackend(ModelBackend):
    """Checks passwords as Django does, and takes permissions from the role alone."""

    def authenticate(self, *args: Any, **kwargs: Any) -> User | None:
        user = super().authenticate(*args, **kwargs) if settings.PASSWORDS_ALLOWED else None
        return None if user is None or user.uses_provider else user

    def user_can_authenticate(self, user: Any) -> bool:
        """Django asks on every request, so a session ends with its user's role or way of signing in."""
        is_on = settings.OIDC_PROVIDER if user.uses_provider else settings.PASSWORDS_ALLOWED
        return bool(user.is_active and user.role and is_on)

    def get_all_permissions(
        self, user_obj: AbstractBaseUser | AnonymousUser, obj: Model | None = None
    ) -> set[str]:
        if isinstance(user_obj, User) and user_obj.is_active:
            return set(PERMISSIONS.get(user_obj.role, ()))
        return set()
