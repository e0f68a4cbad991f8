"""The list of held resources, and lifting a hold."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from approvals import holds
from approvals.forms import VIEWS
from approvals.queue import Filter
from approvals.views.permissions import readers_only
from approvals.views.queue import PAGE_SIZE
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.lost_writes import settle_lost_write
from turns.store.models import HoldRecord
from turns.store.resources import lift_hold


@login_required
@readers_only
@require_safe
def hold_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(holds.in_force(), PAGE_SIZE).get_page(request.GET.get("page"))
    tabs = [(label, Filter(show)) for show, label in VIEWS]
    context = {"page": page, "holds": holds.details_of(list(page)), "tabs": tabs}
    return render(request, "approvals/holds.html", context)


@login_required
@permission_required("turns.supervise", raise_exception=True)
@require_POST
def lift(request: HttpRequest, id: str) -> HttpResponse:
    hold, by, now = get_object_or_404(HoldRecord, id=id), operator_of(request.user), site_ports().now()
    if hold.cause != HoldRecord.LOST_UNKNOWN:
        lift_hold(hold, by, now)
        messages.success(request, _("The hold is lifted."))
    elif (happened := request.POST.get("happened")) in ("yes", "no"):
        settle_lost_write(hold, happened == "yes", by, now)
        messages.success(request, _("Your finding is recorded."))
    else:
        messages.error(request, _("Say whether it happened."))
    return redirect("approvals:holds")
