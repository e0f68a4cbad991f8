"""Users and API keys."""

import hashlib
import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from console.accounts import models as accounts  # noqa: F401
from console.playbooks import models as playbooks  # noqa: F401
from console.site import write_probe  # noqa: F401
from console.site.rate_limits import models as limits  # noqa: F401 (Django finds an app's models here)
from console.site.repeated_forms import models as sent_forms  # noqa: F401
from console.widget import models as widget  # noqa: F401


class Role(models.TextChoices):
    SUPPORT = "support", _("Support")
    ENGINEER = "engineer", _("Engineer")
    SUPERVISOR = "supervisor", _("Supervisor")
    ADMIN = "admin", _("Admin")


class User(AbstractUser):
    role = models.CharField(_("role"), max_length=20, choices=Role)  # empty if no group maps to one
    uses_provider = models.BooleanField(default=False)  # signs in through OpenID Connect, and only so
    provider_id = models.CharField(max_length=32, blank=True)  # a digest of issuer and subject, once linked
    must_change_password = models.BooleanField(default=False)

    CREDENTIALS = ("password", "must_change_password", "uses_provider", "provider_id")

    class Meta:
        verbose_name = _("user")
        constraints = [
            # Django grants a superuser every permission without asking the role.
            models.CheckConstraint(condition=models.Q(is_superuser=False), name="no_superusers"),
            models.UniqueConstraint(
                fields=["provider_id"], condition=~models.Q(provider_id=""), name="one_user_a_subject"
            ),
        ]


def _digest(secret: str) -> str:
    """A fast hash is enough: a key is 256 random bits and cannot be guessed."""
    return hashlib.sha256(secret.encode()).hexdigest()


class KeyManager(models.Manager["Key"]):
    def issue(
        self, name: str, user: User | None = None, vouches: bool = False, agent: bool = False
    ) -> tuple["Key", str]:
        """Return a new key and its secret, which is not stored and cannot be shown again."""
        secret = f"wrt_{secrets.token_urlsafe(32)}"
        key = self.create(
            name=name, user=user, vouches=vouches, agent=agent, hint=secret[:10], digest=_digest(secret)
        )
        return key, secret

    def find(self, secret: str) -> "Key | None":
        """The key with this secret, unless it is revoked or its user is deactivated or has no role."""
        found = self.filter(digest=_digest(secret), revoked_at=None)
        return next(
            (key for key in found if key.user is None or (key.user.is_active and key.user.role)), None
        )


class Key(models.Model):
    """An API key. It acts as its user; without one it has no role."""

    name = models.CharField(_("name"), max_length=100)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="keys")
    vouches = models.BooleanField(default=False)  # may assert a customer's identity
    agent = models.BooleanField(
        default=False
    )  # proposes calls and replies, and never speaks for the customer
    hint = models.CharField(max_length=10, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    objects = KeyManager()

    class Meta:
        constraints = [
            # Otherwise a member of staff could pose as any customer, and approve what they asked for.
            models.CheckConstraint(
                condition=models.Q(vouches=False) | models.Q(user=None), name="only_channels_vouch"
            ),
            models.CheckConstraint(
                condition=models.Q(agent=False) | models.Q(user=None, vouches=False),
                name="agents_only_propose",
            ),
        ]

    @property
    def holder(self) -> str:
        """The key's owner, as written in the audit log."""
        if self.agent:
            return "an agent"
        return str(self.user or ("a channel that vouches" if self.vouches else "a channel"))

    def revoke(self) -> None:
        Key.objects.filter(pk=self.pk, revoked_at=None).update(revoked_at=timezone.now())
