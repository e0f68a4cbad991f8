from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from console.audit.masking import record_inference
from console.playbooks import activation, history, open_requests
from console.playbooks.connections import unset_connections
from console.playbooks.diff import diff
from console.playbooks.drafts import open_draft
from console.playbooks.identity_warnings import identity_warnings
from console.playbooks.page_state import pack, unpack
from console.playbooks.review_run import ReviewRun, advance
from console.playbooks.texts import Text, active_text, find_text
from console.playbooks.views.permissions import activators_only, allow_page_state, readers_only, refusal
from traces.replay import recorded_count
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.general import clauses
from turns.pipeline.submit import operator_of
from turns.translation import translate_reason


@allow_page_state
@login_required
@readers_only
@require_http_methods(["GET", "POST"])
def review(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    """GET shows the review page. Each POST runs the next batch of cases or replays."""
    text, active = find_text(name, ref), active_text(name)
    playbook = text.checked.playbook
    if playbook is None:
        messages.error(request, _("This text cannot run until its mistakes are fixed."))
        return redirect("playbooks:text", name, ref)
    if request.method == "POST":
        run = unpack(request, text, ReviewRun)
        if run is None:
            return refusal(_("This review has expired. Reload the page."), 409)
        run = advance(run, playbook)
        if text.save and run.replayed:
            # A draft's conditions can test any value, and the conversations that differ give the answer.
            differing = [result.conversation for result in run.others]
            differing += [reading.conversation for reading in run.readings]
            record_inference(request, AuditReason.REPLAYED(text=text.ref), differing, name)
        return render(request, "playbooks/review/update.html", _run_context(request, text, run))
    draft = open_draft(name)
    context = {
        "active": active,
        "is_active": active and active.digest == text.digest,
        "is_behind": history.is_behind(text, active),
        "later": draft if text.save and draft and draft.digest != text.digest else None,
        "diff": diff(active.source if active else "", text.source),
        "unset": unset_connections(playbook),
        "warnings": list(map(translate_reason, identity_warnings(playbook))),
        "open": open_requests.outdated(name, text.digest),
    }
    run = ReviewRun(replacing=active.digest if active else None)
    return render(request, "playbooks/review.html", context | _run_context(request, text, run))


def _run_context(request: HttpRequest, text: Text, run: ReviewRun) -> dict[str, object]:
    recorded = recorded_count(text.name)
    return {
        "name": text.name,
        "text": text,
        "run": run,
        "summary": run.summary,
        "recorded": recorded,
        "wanted": min(recorded, run.goal),
        "page_state": pack(request, text, run),
    }


@allow_page_state
@login_required
@activators_only
@require_POST
def activate(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    text = find_text(name, ref)
    run = unpack(request, text, ReviewRun)
    if run is None or not run.is_complete:
        messages.error(request, _("Nothing was activated. This text must be reviewed first."))
        return redirect("playbooks:review", name, ref)
    if run.failing and "despite_cases" not in request.POST:
        messages.error(request, _("Nothing was activated, because cases fail."))
        return redirect("playbooks:review", name, ref)
    hands_over = request.POST.get("open") == "hand_over"
    kind = AuditReason.HANDED_OVER() if hands_over else AuditReason.FINISH()
    detail = clauses(AuditReason.SOURCE(text=text.ref), run.detail, AuditReason.OPEN_REQUESTS(kind=kind))
    if not _activate(request, text, run.replacing, detail):
        return redirect("playbooks:review", name, ref)
    if hands_over:
        _hand_over(request, name, text.digest)
    return redirect("playbooks:playbook", name)


@login_required
@activators_only
@require_POST
def go_back(request: HttpRequest, name: str) -> HttpResponse:
    """Roll back. The form names the activation to undo, so a second click cannot undo the rollback."""
    last = history.status_of(name).activation
    if last and last.replaced and request.POST.get("activation") == str(last.id):
        _activate(request, Text.of(last.replaced), last.version_id, AuditReason.REVERTED())
    else:
        _warn_version_changed(request)
    return redirect("playbooks:playbook", name)


@login_required
@activators_only
@require_POST
def hand_over(request: HttpRequest, name: str) -> HttpResponse:
    active = active_text(name)
    if active and request.POST.get("active") == active.digest:
        _hand_over(request, name, active.digest)
    else:
        _warn_version_changed(request)
    return redirect("playbooks:playbook", name)


def _activate(request: HttpRequest, text: Text, replacing: str | None, detail: str) -> bool:
    try:
        version = activation.activate(text, replacing, operator_of(request.user), detail)
    except activation.ActivationConflictError:
        _warn_version_changed(request)
        return False
    messages.success(request, _("Version %(number)d is active.") % {"number": version.number})
    return True


def _hand_over(request: HttpRequest, name: str, version: str) -> None:
    count = open_requests.hand_over(name, version, operator_of(request.user))
    said = ngettext(
        "%(count)d conversation goes to a person, under Needs attention.",
        "%(count)d conversations go to a person, under Needs attention.",
        count,
    )
    messages.info(request, said % {"count": count})


def _warn_version_changed(request: HttpRequest) -> None:
    why = _("The active version changed after that page was shown, so nothing more was done. Look again.")
    messages.warning(request, why)
