from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from console.accounts.views import admins_only
from console.chatwoot.forms import InboxForm, NewInboxForm
from console.destinations.views import audit_change
from console.site.origin import origin_of
from turns.channels.delivery import health
from turns.core.reasons.audit import AuditReason
from turns.pipeline.ports import site_ports
from turns.store.models import ChatwootInbox, DestinationHealth


@login_required
@admins_only
@require_http_methods(["GET", "HEAD", "POST"])
def inboxes(request: HttpRequest) -> HttpResponse:
    form = NewInboxForm(request.POST if request.method == "POST" else None)
    origin = origin_of(request)
    if form.is_valid():
        added = form.save(origin, site_ports().now()).destination
        audit_change(request, added, AuditReason.DESTINATION_ADDED(channel=added.channel))
        messages.success(request, _("Added %(name)s.") % {"name": added.name})
        return redirect("chatwoot:inbox", added.id)
    failures = DestinationHealth.objects.in_bulk()
    found = ChatwootInbox.objects.select_related("destination").order_by("destination__created_at")
    context = {
        "form": form,
        "rows": [(each, failures.get(each.destination.fingerprint)) for each in found],
        "webhook_url": origin + reverse("chatwoot:webhook"),
    }
    return render(request, "chatwoot/inboxes.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_http_methods(["GET", "HEAD", "POST"])
def inbox(request: HttpRequest, id: str) -> HttpResponse:
    shown, now = get_object_or_404(ChatwootInbox, pk=id), site_ports().now()
    form, destination = (
        InboxForm(request.POST if request.method == "POST" else None, shown),
        shown.destination,
    )
    if form.is_valid():
        form.save(now)
        health.reset(destination, now)  # a new token may be what the waiting replies need
        audit_change(request, destination, ", ".join(form.changed_data))
        messages.success(request, _("Saved %(name)s.") % {"name": destination.name})
        return redirect("chatwoot:inbox", id)
    context = {
        "inbox": shown,
        "destination": destination,
        "form": form,
        "failure": health.health_of(destination),
        "overlap_end": destination.overlap_end(now),
    }
    return render(request, "chatwoot/inbox.html", context, status=400 if form.errors else 200)
