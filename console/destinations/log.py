"""The delivery log, with resending and dismissing."""

import json
from datetime import datetime

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from console.destinations.forms import DeliveryFilter
from turns.channels.delivery import health, resend
from turns.channels.registry import CHANNELS
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store import codecs
from turns.store.destinations import all_destinations, find_destination
from turns.store.jobs import job_key
from turns.store.models import Delivery, Destination, Job

PAGE = 100
BATCH_SIZE = 500

readers_only = permission_required("turns.view_delivery", raise_exception=True)
resenders_only = permission_required("turns.resend", raise_exception=True)


@login_required
@readers_only
@require_safe
def deliveries(request: HttpRequest) -> HttpResponse:
    form = DeliveryFilter(request.GET)
    found = list(form.deliveries(site_ports().now()).order_by("-number")[: PAGE + 1])
    names = {each.id: each.name for each in all_destinations()}
    context = {
        "form": form,
        "rows": [(each, names.get(each.destination)) for each in found[:PAGE]],
        "older": found[PAGE - 1].number if len(found) > PAGE else None,
        "newest": found[0].number if found and form.cleaned_data["status"] == "troubled" else None,
    }
    return render(request, "destinations/deliveries.html", context, status=400 if form.errors else 200)


@login_required
@readers_only
@require_safe
def delivery(request: HttpRequest, id: str) -> HttpResponse:
    shown = get_object_or_404(Delivery, id=id)
    destination = find_destination(shown.destination)
    destination_health = health.health_of(destination) if destination else None
    job = Job.objects.filter(key=job_key(Job.Kind.DELIVER, shown.lane)).first()
    may_read = shown.audience != Destination.Audience.STAFF and request.user.has_perm(
        "turns.view_conversation"
    )
    context = {
        "delivery": shown,
        "name": destination.name if destination else None,
        "next_try": job.due_at if job and shown.status == Delivery.Status.WAITING else None,
        "tries": [
            entry
            | {"at": datetime.fromisoformat(entry["at"]), "answer": codecs.REASON.decode(entry["answer"])}
            for entry in reversed(shown.log)
        ],
        "payload": json.dumps(json.loads(shown.payload_json), ensure_ascii=False, indent=2)
        if may_read
        else "",
        "disabled": destination_health and destination_health.disabled,
        "may_resend": resend.may_resend(shown, destination),
        "may_dismiss": resend.may_dismiss(shown),
        "may_repeat": destination and _may_repeat(shown, destination),
    }
    return render(request, "destinations/delivery.html", context)


@login_required
@resenders_only
@require_POST
def resend_one(request: HttpRequest, id: str) -> HttpResponse:
    chosen = get_object_or_404(Delivery, id=id)
    as_seen = request.POST.get("tries") == str(chosen.tries)
    if as_seen and resend.resend(chosen, operator_of(request.user), site_ports().now()):
        messages.success(request, _("It will be sent again in a moment."))
    else:
        messages.warning(request, _("Nothing was done, because this delivery has changed meanwhile."))
    return redirect("destinations:delivery", id)


@login_required
@resenders_only
@require_POST
def dismiss_one(request: HttpRequest, id: str) -> HttpResponse:
    if not resend.dismiss(get_object_or_404(Delivery, id=id), operator_of(request.user), site_ports().now()):
        messages.warning(request, _("Nothing was done, because this delivery has changed meanwhile."))
    return redirect("destinations:delivery", id)


@login_required
@resenders_only
@require_POST
def resend_all(request: HttpRequest) -> HttpResponse:
    """Resend oldest first. Deliveries that could arrive twice are skipped, to be resent one by one."""
    by, now, known = operator_of(request.user), site_ports().now(), all_destinations()
    repeatable = [each.id for each in known if CHANNELS[each.channel].deduplicates]
    disabled = [
        each.id for each in known if (known_health := health.health_of(each)) and known_health.disabled
    ]
    chosen = _chosen(request, now).filter(destination__in=[each.id for each in known])
    if chosen.filter(destination__in=disabled).exists():
        messages.warning(
            request, _("Those for a disabled destination were left out. An admin can enable it.")
        )
        chosen = chosen.exclude(destination__in=disabled)
    safe = chosen.filter(in_doubt=False) | chosen.filter(destination__in=repeatable)
    count = sum(resend.resend(each, by, now) for each in safe[:BATCH_SIZE])
    done = ngettext(
        "%(count)d delivery will be sent again.", "%(count)d deliveries will be sent again.", count
    )
    messages.success(request, done % {"count": count})
    return _back(request)


@login_required
@resenders_only
@require_POST
def dismiss_all(request: HttpRequest) -> HttpResponse:
    by, now = operator_of(request.user), site_ports().now()
    given_up = _chosen(request, now).filter(status__in=Delivery.UNDELIVERED)
    count = sum(resend.dismiss(each, by, now) for each in given_up[:BATCH_SIZE])
    done = ngettext("%(count)d delivery was dismissed.", "%(count)d deliveries were dismissed.", count)
    messages.success(request, done % {"count": count})
    return _back(request)


def _chosen(request: HttpRequest, now: datetime) -> QuerySet[Delivery]:
    """The form's `before` excludes deliveries that failed after the list was shown."""
    form = DeliveryFilter(request.POST.dict() | {"status": "troubled"})
    return form.deliveries(now).order_by("number")


def _back(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("destinations:deliveries", query={"status": "troubled"}))


def _may_repeat(delivery: Delivery, destination: Destination) -> bool:
    return delivery.in_doubt and not CHANNELS[destination.channel].deduplicates
