import secrets

from django.db import models
from django.utils import timezone

from turns.store.models.conversation import OfConversation
from turns.store.models.encrypted import EncryptedText, RotatingSecret


def new_site_id() -> str:
    return f"site_{secrets.token_hex(8)}"


def new_salt() -> str:
    return secrets.token_hex(16)


def new_secret() -> str:
    return f"wis_{secrets.token_hex(32)}"


class Site(RotatingSecret):
    """A website that may embed the chat. Its id is public: it appears in the script tag."""

    id = models.CharField(primary_key=True, max_length=32, default=new_site_id, editable=False)
    name = models.CharField(max_length=60)
    playbook = models.CharField(max_length=64)
    origins = models.TextField()  # one a line, spelled as browsers send them
    is_on = models.BooleanField(default=True)
    salt = models.CharField(max_length=32, default=new_salt, editable=False)  # of its chats' sessions
    secret = EncryptedText(default=new_secret, editable=False)  # signs identity tokens
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        default_permissions = ()

    @property
    def allowed_origins(self) -> list[str]:
        return self.origins.split()


class Rating(OfConversation):
    """A customer's thumbs up or down on the reply that ended a request."""

    message_id = models.CharField(max_length=32)  # no foreign key, which a partitioned table could not take
    is_up = models.BooleanField()
    created_at = models.DateTimeField()

    class Meta(OfConversation.Meta):
        indexes = [models.Index(fields=["is_up", "created_at"], name="rating_by_time")]
        constraints = [
            models.UniqueConstraint(fields=["conversation", "message_id"], name="one_rating_a_message")
        ]
