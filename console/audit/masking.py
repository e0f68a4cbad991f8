"""Masks personal data in each request. A user can reveal one conversation, which is audited."""

import time

from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from console.conversations.own_chats import is_own_chat
from console.site.middleware import View
from turns.pipeline.submit import operator_of
from turns.privacy.masking import Masker
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Conversation
from turns.store.models.personal import masked_by

REVEAL_SECONDS = 15 * 60
_REVEALED = "revealed"


def masking_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        with masked_by(Masker(lambda conversation_id: may_see(request, conversation_id))):
            return get_response(request)

    return middleware


def may_see(request: HttpRequest, conversation_id: str) -> bool:
    # Checked on each read, because the API authenticates inside its view. A caller with no user is the
    # customer's own channel.
    user = request.user
    if not user.is_authenticated or user.has_perm("turns.see_personal"):
        return True
    return is_own_chat(request, conversation_id) or conversation_id in _revealed(request)


@login_required
@permission_required("turns.view_conversation", raise_exception=True)
@require_POST
def reveal(request: HttpRequest, id: str) -> HttpResponse:
    get_object_or_404(Conversation, id=id)
    audit(operator_of(request.user), AuditEntry.Act.REVEAL, conversation=id)
    request.session[_REVEALED] = {**_revealed(request), id: time.time() + REVEAL_SECONDS}
    return redirect("conversations:detail", id)


def _revealed(request: HttpRequest) -> dict[str, float]:
    return {each: until for each, until in request.session.get(_REVEALED, {}).items() if until > time.time()}
