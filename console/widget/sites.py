"""The admin's pages for the sites that show the chat."""

from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from console.accounts.views import admins_only
from console.site.origin import origin_of
from console.widget.forms import NewSiteForm, SiteForm
from console.widget.models import Site, new_salt, new_secret
from turns.core.reasons.audit import AuditReason
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry
from turns.store.playbooks import active_id, active_names, playbook_of

_SHOW_SECRET = "site_with_a_new_secret"


@login_required
@admins_only
@require_http_methods(["GET", "POST"])
def sites(request: HttpRequest) -> HttpResponse:
    form = NewSiteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        site = form.save()
        _audit(
            request,
            site,
            AuditReason.SITE_ADDED(playbook=site.playbook, origins=" ".join(site.allowed_origins)),
        )
        return _show_secret(request, site)
    context = {"form": form, "sites": Site.objects.order_by("-created_at"), "playbooks": active_names()}
    return render(request, "widget/sites.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_http_methods(["GET", "POST"])
def site(request: HttpRequest, id: str) -> HttpResponse:
    site = get_object_or_404(Site, id=id)
    # A copy, because a form writes what was typed onto its instance even when it is refused.
    form = SiteForm(request.POST if request.method == "POST" else None, instance=copy(site))
    if form.is_valid():
        Site.objects.filter(id=id).update(**form.cleaned_data)
        _audit(request, site, AuditReason.SITE_SAVED(origins=" ".join(form.instance.allowed_origins)))
        messages.success(request, _("Saved %(name)s.") % {"name": form.instance.name})
        return redirect("widget:site", id)
    context = {
        "site": site,
        "form": form,
        "secret": site.secret if request.session.pop(_SHOW_SECRET, None) == site.id else None,
        "overlap_end": site.overlap_end(site_ports().now()),
        "warrant": origin_of(request),
        "identity_slots": playbook_of(active_id(site.playbook)).identity,
    }
    return render(request, "widget/site.html", context, status=400 if form.errors else 200)


@login_required
@admins_only
@require_POST
def replace_secret(request: HttpRequest, id: str) -> HttpResponse:
    site = get_object_or_404(Site, id=id)
    site.rotate(new_secret(), site_ports().now())
    _audit(request, site, AuditReason.SECRET_REPLACED())
    return _show_secret(request, site)


@login_required
@admins_only
@require_POST
def revoke_old_secret(request: HttpRequest, id: str) -> HttpResponse:
    site = get_object_or_404(Site, id=id)
    site.end_overlap()
    Site.objects.filter(id=id).update(salt=new_salt())  # ends the sessions that the old secret opened
    _audit(request, site, AuditReason.OLD_SECRET_REVOKED())
    return redirect("widget:site", id)


@login_required
@admins_only
@require_POST
def switch(request: HttpRequest, id: str) -> HttpResponse:
    site = get_object_or_404(Site, id=id)
    site.is_on = request.POST.get("to") == "on"
    site.save(update_fields=["is_on"])
    _audit(request, site, AuditReason.SWITCHED_ON() if site.is_on else AuditReason.SWITCHED_OFF())
    return redirect("widget:site", id)


def _show_secret(request: HttpRequest, site: Site) -> HttpResponse:
    """Redirect first, so that a reload neither repeats the action nor shows the secret again."""
    request.session[_SHOW_SECRET] = site.id
    return redirect("widget:site", site.id)


def _audit(request: HttpRequest, site: Site, detail: str) -> None:
    audit(operator_of(request.user), AuditEntry.Act.SITE, site.id, detail=detail)
