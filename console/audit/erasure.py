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
    related = conversations_of_same_customer(conversation)
    # Erase only what the page listed, not conversations that started after it was shown.
    chosen = [each.id for each in related if each.id in request.POST.getlist("conversation")]
    if not chosen:
        if request.method == "POST":
            messages.error(request, _("Tick at least one conversation."))
        context = {
            "conversation": conversation,
            "related": related,
            "panel": Panel(conversation.state, live=False),
        }
        return render(request, "audit/erase.html", context, status=400 if request.method == "POST" else 200)
    erased = sum(erase(each, operator_of(request.user), site_ports().now()) for each in chosen)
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
    return redirect("conversations:list")
