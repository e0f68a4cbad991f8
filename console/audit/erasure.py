from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from console.conversations.panel import Panel
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.privacy.customer_search import conversations_of_same_customer
from turns.privacy.erasure import erase
from turns.store.models import Conversation


@login_required
@permission_required("turns.erase", raise_exception=True)
@require_http_methods(["GET", "POST"])
def erase_customer(request: HttpRequest, id: str) -> HttpResponse:
    conversation = get_object_or_404(Conversation, id=id)
    theirs = conversations_of_same_customer(conversation)
    # Only what the page listed: a conversation that has begun since was never shown.
    chosen = [each.id for each in theirs if each.id in request.POST.getlist("conversation")]
    if not chosen:
        if request.method == "POST":
            messages.error(request, _("Tick at least one conversation."))
        context = {
            "conversation": conversation,
            "theirs": theirs,
            "panel": Panel(conversation.state, live=False),
        }
        return render(
            request, "oversight/erase.html", context, status=400 if request.method == "POST" else 200
        )
    gone = sum(erase(each, operator_of(request.user), site_ports().now()) for each in chosen)
    if gone:
        messages.success(
            request, ngettext("Erased %d conversation.", "Erased %d conversations.", gone) % gone
        )
    if waiting := len(chosen) - gone:
        later = ngettext(
            "%d has unsettled work, and will be erased when that ends.",
            "%d have unsettled work, and will be erased when that ends.",
            waiting,
        )
        messages.warning(request, later % waiting)
    return redirect("conversations:list")
