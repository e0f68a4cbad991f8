"""The admin's Destinations page. A secret is shown once, and a URL never."""

import json
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from console.accounts.views import admins_only
from console.destinations.forms import DestinationForm, label_of
from console.destinations.notices import sample_notice
from console.site.origin import origin_of
from turns.channels.chatwoot.open_work import count_awaiting_outcome
from turns.channels.delivery import health
from turns.channels.delivery.removal import remove_destination
from turns.channels.interface import OutboundMessage
from turns.channels.mail.smtp import MailServer
from turns.channels.registry import send
from turns.channels.webhook.secret import new_secret
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.audit import AuditReason
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.destinations import all_destinations, find_destination
from turns.store.locks import release_connection
from turns.store.models import AuditEntry, Destination, DestinationHealth
from turns.store.models.conversation import new_id
from turns.store.notifications import instant
from turns.translation import translate_reason

Audience = Destination.Audience

_SHOW_SECRET = "destination_with_a_new_secret"


@login_required
@admins_only
@require_http_methods(["GET", "HEAD", "POST"])
def destinations(request: HttpRequest) -> HttpResponse:
    form = DestinationForm(request.POST if request.method == "POST" else None)
    shown = find_destination(request.session.pop(_SHOW_SECRET, ""))
    if form.is_valid():
        added = form.save(origin_of(request), site_ports().now())
        audit_change(request, added, AuditReason.DESTINATION_ADDED(channel=added.channel))
        if not added.secret:
            messages.success(request, _("Added %(name)s.") % {"name": added.name})
            return redirect("destinations:list")
        form, shown = DestinationForm(), added
    form.clear_url()
    failures, now = DestinationHealth.objects.in_bulk(), site_ports().now()
    rows = [
        {"id": each.id, "name": each.name, "is_removable": each.created_at is not None}
        | {"kind": label_of(each), "where": _where(each), "failure": failures.get(each.fingerprint)}
        | {"is_signed": bool(each.secret), "overlap_end": each.overlap_end(now)}
        | {"is_undecryptable": each.is_undecryptable}
        for each in all_destinations()
        if each.audience != Audience.HELP_DESK
    ]
    context = {"form": form, "rows": rows, "secret": shown and shown.secret}
    return render(request, "destinations/list.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_POST
def send_test(request: HttpRequest, id: str) -> HttpResponse:
    destination = _destination_or_404(id)
    audit_change(request, destination, AuditReason.TESTED())
    message = _sample_message(destination)
    release_connection()
    outcome = send(destination, message)
    words = {"name": destination.name, "answer": translate_reason(outcome.answer)}
    if outcome.status is AttemptStatus.SUCCESS:
        health.reset(destination, site_ports().now())
        messages.success(request, _("%(name)s accepted the test: %(answer)s") % words)
    else:
        messages.error(request, _("The test of %(name)s did not succeed: %(answer)s") % words)
    return redirect("destinations:list")


@login_required
@admins_only
@require_POST
def replace_secret(request: HttpRequest, id: str) -> HttpResponse:
    destination = get_object_or_404(Destination, id=id, channel="webhook")
    destination.rotate(new_secret(), site_ports().now())
    audit_change(request, destination, AuditReason.SECRET_REPLACED())
    # Redirect first: a reload would replace it again, and drop the secret that the receiver still has.
    request.session[_SHOW_SECRET] = id
    return redirect("destinations:list")


@login_required
@admins_only
@require_POST
def revoke_old_secret(request: HttpRequest, id: str) -> HttpResponse:
    destination = get_object_or_404(Destination, id=id)
    destination.end_overlap()
    audit_change(request, destination, AuditReason.OLD_SECRET_REVOKED())
    return _back_to_list(destination)


@login_required
@admins_only
@require_POST
def enable(request: HttpRequest, id: str) -> HttpResponse:
    destination = _destination_or_404(id)
    health.reset(destination, site_ports().now())
    audit_change(request, destination, AuditReason.ENABLED())
    done = _("Enabled %(name)s. What it missed can be sent again from Deliveries.")
    messages.success(request, done % {"name": destination.name})
    return redirect("destinations:list")


@login_required
@admins_only
@require_POST
def remove(request: HttpRequest, id: str) -> HttpResponse:
    destination = get_object_or_404(Destination, id=id)
    if destination.audience == Audience.HELP_DESK and (count := count_awaiting_outcome(id)):
        refusal = _(
            "%(name)s was not removed, because customers would not be told the outcome of their requests. "
            "Conversations with an approval, a write or a message pending: %(count)s. "
            "Try again once those have ended."
        )
        messages.error(request, refusal % {"name": destination.name, "count": count})
        return redirect("chatwoot:inbox", id)
    with transaction.atomic():
        audit_change(request, destination, AuditReason.REMOVED())
        remove_destination(destination, site_ports().now())
    messages.success(request, _("Removed %(name)s.") % {"name": destination.name})
    return _back_to_list(destination)


def _back_to_list(destination: Destination) -> HttpResponse:
    return redirect("chatwoot:inboxes" if destination.audience == Audience.HELP_DESK else "destinations:list")


def _destination_or_404(id: str) -> Destination:
    if (destination := find_destination(id)) and destination.audience != Audience.HELP_DESK:
        return destination
    raise Http404


def _where(destination: Destination) -> str:
    return (
        destination.address
        if destination.channel == "email"
        else urlsplit(destination.address).hostname or ""
    )


def _sample_message(destination: Destination) -> OutboundMessage:
    if destination.audience == Audience.STAFF:
        return sample_notice(destination)
    if destination.audience == Audience.CUSTOMER:
        sender = MailServer(**settings.TURNS_MAIL_SERVER or {}).mailbox
        return OutboundMessage(
            new_id("dlv"), sender, _("This is a test. Warrant can send e-mail."), "[Warrant]"
        )
    event = {"type": "test", "timestamp": instant(site_ports().now()), "data": {}}
    return OutboundMessage(new_id("dlv"), destination.address, json.dumps(event))


def audit_change(request: HttpRequest, destination: Destination, what: str) -> None:
    audit(operator_of(request.user), AuditEntry.Act.DESTINATION, destination.name, detail=what)
