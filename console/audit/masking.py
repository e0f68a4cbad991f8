"""Masks personal data in each request. A user can reveal one conversation, which is audited."""

import time
from collections.abc import Collection
from datetime import timedelta
from functools import partial

from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from console.conversations.own_chats import is_own_chat
from console.site.middleware import View
from turns.core.reasons.audit import AuditReason
from turns.pipeline.submit import operator_of
from turns.privacy.masking import Masker
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Conversation
from turns.store.models.personal import masked_by

REVEAL_SECONDS = 15 * 60
_REVEALED = "revealed"


def masking_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        with masked_by(Masker(partial(may_see, request), partial(_record_search, request))):
            return get_response(request)

    return middleware


def may_see(request: HttpRequest, conversation_id: str) -> bool:
    # Checked on each read, because the API authenticates inside its view. A caller with no user is the
    # customer's own channel.
    user = request.user
    if not user.is_authenticated or user.has_perm("turns.see_personal"):
        return True
    return is_own_chat(request, conversation_id) or conversation_id in _revealed(request)


def record_inference(
    request: HttpRequest, detail: str, conversation_ids: Collection[str], subject: str = ""
) -> None:
    """Audit, as a reveal, an answer from which a masked reader can infer personal values.

    That nothing matched is an answer too. Like a reveal, an entry covers repeats for 15 minutes.
    """
    if may_see(request, ""):
        return
    by, since = operator_of(request.user), timezone.now() - timedelta(seconds=REVEAL_SECONDS)
    recent = AuditEntry.objects.filter(
        actor=by.name, act=AuditEntry.Act.REVEAL, at__gte=since, subject=subject
    )
    recorded = {entry.conversation for entry in recent if entry.detail == detail}
    for each in sorted(set(conversation_ids or [""]) - recorded):
        audit(by, AuditEntry.Act.REVEAL, subject, each, detail)


def _record_search(request: HttpRequest, conversation_ids: Collection[str]) -> None:
    record_inference(request, AuditReason.SEARCHED(), conversation_ids)


@login_required
@permission_required("turns.view_conversation", raise_exception=True)
@require_POST
def reveal(request: HttpRequest, id: str) -> HttpResponse:
    get_object_or_404(Conversation, id=id)
    audit(operator_of(request.user), AuditEntry.Act.REVEAL, conversation=id)
    request.session[_REVEALED] = {**_revealed(request), id: time.time() + REVEAL_SECONDS}
    page = request.POST.get("next", "")
    is_ours = page.startswith("/") and url_has_allowed_host_and_scheme(page, allowed_hosts=None)
    return redirect(page) if is_ours else redirect("conversations:detail", id)


def _revealed(request: HttpRequest) -> dict[str, float]:
    return {each: until for each, until in request.session.get(_REVEALED, {}).items() if until > time.time()}
