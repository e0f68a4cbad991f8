from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from approvals.holds import details_of
from approvals.htmx import is_htmx
from console.conversations.labels import customer_of
from console.conversations.panel import Panel
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.privacy.customer_search import (
    Match,
    Search,
    begin_search,
    begun_since,
    lost_writes_of,
    matches_of,
    search_step,
)
from turns.privacy.erasure import cancel_erasure, erase_even_if_lost
from turns.store.lost_writes import with_values
from turns.store.models import Conversation, Message
from turns.store.playbooks import playbook_of


@login_required
@permission_required("turns.erase", raise_exception=True)
@require_http_methods(["GET", "POST"])
def erase_customer(request: HttpRequest, id: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    search = _posted_search(request, conversation)
    if search is None:
        return _page(request, conversation, begin_search(conversation))
    if not search.is_finished:
        return _page(request, conversation, search_step(conversation, search))
    ticked = request.POST.getlist("conversation")
    # Erase only what the page listed, not conversations that started after it was shown.
    matches = matches_of(conversation, search)
    listed = [each.conversation.id for each in matches]
    listed += [hold.conversation_id for hold in lost_writes_of(matches)]
    chosen = [each for each in dict.fromkeys(listed) if each in ticked]
    if not chosen:
        messages.error(request, _("Tick at least one conversation."))
        return _page(request, conversation, search, status=400)
    missed = [each for each in begun_since(conversation, search) if each.id not in chosen]
    by, now = operator_of(request.user), site_ports().now()
    gone = [each for each in chosen if erase_even_if_lost(each, by, now)]
    erased = sum(not with_values().filter(conversation_id=each).exists() for each in gone)
    if erased:
        messages.success(
            request, ngettext("Erased %d conversation.", "Erased %d conversations.", erased) % erased
        )
    if waiting := len(chosen) - erased:
        later = ngettext(
            "%d has unsettled work, and will be erased when that ends.",
            "%d have unsettled work, and will be erased when that ends.",
            waiting,
        )
        messages.warning(request, later % waiting)
    if missed:
        messages.warning(
            request, _("This customer began another conversation after the search. It is not erased.")
        )
        return redirect("audit:erase", missed[0].id)
    return redirect("conversations:list")


def _posted_search(request: HttpRequest, conversation: Conversation) -> Search | None:
    """The page carries the search from step to step, so that no customer's values are stored for it."""
    try:
        return Search.model_validate(_signer(conversation).unsign_object(request.POST.get("search", "")))
    except signing.BadSignature:
        return None


def _signer(conversation: Conversation) -> signing.Signer:
    return signing.Signer(salt=f"erasure search {conversation.id}")


def _page(
    request: HttpRequest, conversation: Conversation, search: Search, status: int = 200
) -> HttpResponse:
    matches = matches_of(conversation, search) if search.is_finished else []
    context = {
        "conversation": conversation,
        "search": search,
        "signed_search": _signer(conversation).sign_object(search.model_dump(mode="json")),
        "rows": [_row(each) for each in matches],
        "lost_writes": details_of(lost_writes_of(matches)),
    }
    if is_htmx(request):
        return render(request, "audit/erase_form.html", context, status=status)
    context["panel"] = Panel(conversation.state, live=False)
    return render(request, "audit/erase.html", context, status=status)


def _row(match: Match) -> dict[str, object]:
    """Enough to tell whose the conversation is."""
    state = match.conversation.state
    typed = Message.objects.filter(conversation=match.conversation, role=Message.Role.CUSTOMER)
    texts = [message.text for message in typed.order_by("number")]
    with_value = (text for text in texts if any(value in text.lower() for value in match.values))
    return {
        "match": match,
        "customer": customer_of(state, playbook_of(state.playbook)),
        "text": next(with_value, texts[0] if texts else ""),
    }


@login_required
@permission_required("turns.erase", raise_exception=True)
@require_POST
def cancel(request: HttpRequest, id: str) -> HttpResponse:
    try:
        cancel_erasure(id, operator_of(request.user))
    except Conversation.DoesNotExist:
        raise Http404 from None
    messages.success(request, _("This conversation will not be erased."))
    return redirect("conversations:detail", id)
