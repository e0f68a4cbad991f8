"""Recognises a form that was sent before, and keeps its response for the repeat."""

import base64
import hashlib
import json
from datetime import timedelta
from typing import Self

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from console.site.repeated_forms.models import SentForm

# Short, because a response may show a secret, or personal data that is erased later.
REPLAY_TIME = timedelta(minutes=1)


class Submission:
    def __init__(self, fingerprint: str) -> None:
        self._id = salted_hmac("sent form", fingerprint, algorithm="sha256").hexdigest()
        key = salted_hmac("sent form's response", fingerprint, algorithm="sha256").digest()
        self._cipher = Fernet(base64.urlsafe_b64encode(key))
        self._row = SentForm.objects.filter(id=self._id)

    @classmethod
    def of(cls, request: HttpRequest) -> Self | None:
        """Django masks the CSRF token anew for each page, so it tells one showing of a form from the next."""
        if request.method != "POST" or not request.user.is_authenticated:
            return None
        # A page that htmx updates keeps its token, and counts its answers instead. See requests.js.
        answers = request.headers.get("X-Answers-Seen")
        token = request.POST.get("csrfmiddlewaretoken") or (answers and request.headers.get("X-CSRFToken"))
        if not token:
            return None
        page = [request.session.session_key, token, answers, request.get_full_path()]
        return cls(json.dumps([page, list(request.POST.lists()), _file_digests(request)]))

    def claim(self) -> bool:
        """True for only one of the requests that carry this submission."""
        try:
            with transaction.atomic():
                SentForm.objects.create(id=self._id, sent_at=timezone.now())
        except IntegrityError:
            return False
        return True

    def forget(self) -> None:
        self._row.delete()

    def is_recent(self) -> bool:
        return not self._row.filter(sent_at__lt=timezone.now() - REPLAY_TIME).exists()

    def keep(self, response: HttpResponse) -> None:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        parts = [response.status_code, dict(response.headers), cookies, response.content.decode("latin-1")]
        self._row.update(response=self._cipher.encrypt(json.dumps(parts).encode()).decode())
        _remove_expired()

    def response(self) -> HttpResponse | None:
        stored = self._row.values_list("response", flat=True).first()
        if not stored:
            return None
        status, headers, cookies, content = json.loads(self._cipher.decrypt(stored))
        kept = {"content": content.encode("latin-1"), "status": status, "headers": headers}
        location = headers.get("Location")
        response = HttpResponseRedirect(location, **kept) if location else HttpResponse(**kept)
        for cookie in cookies:
            response.cookies.load(cookie)
        return response


def _file_digests(request: HttpRequest) -> list[tuple[str, str | None, str]]:
    # Asking another kind of form for its files would parse it again, and lose a large one.
    if request.content_type != "multipart/form-data":
        return []
    digests = []
    for field, files in request.FILES.lists():
        for file in files:
            digests.append((field, file.name, hashlib.sha256(file.read()).hexdigest()))
            file.seek(0)
    return digests


@transaction.atomic
def _remove_expired() -> None:
    now, rows = timezone.now(), SentForm.objects.select_for_update(skip_locked=True)
    answered = rows.filter(sent_at__lt=now - REPLAY_TIME).exclude(response="")
    SentForm.objects.filter(id__in=answered.values("id")).update(response="")
    # Signing in again changes the CSRF secret, so no form outlives its session.
    ended = rows.filter(sent_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    SentForm.objects.filter(id__in=ended.values("id")).delete()
