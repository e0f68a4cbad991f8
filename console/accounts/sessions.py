from collections.abc import Iterable

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from console.models import User


def end_sessions(users: Iterable[User], keep: str | None = None) -> None:
    """Sign these users out everywhere, except in the session with the key `keep`."""
    ids = {str(user.pk) for user in users}
    live = Session.objects.filter(expire_date__gt=timezone.now()).exclude(session_key=keep)
    for session in list(live):
        if session.get_decoded().get(SESSION_KEY) in ids:
            session.delete()
