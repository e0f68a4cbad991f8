from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from console.conversations.views.responses import CHANGED
from console.demo import hints
from console.playbooks.dry_run.actions import Trial
from console.playbooks.dry_run.display import Scene
from console.playbooks.dry_run.forms import act_in
from console.playbooks.dry_run.lookups import may_look_up, trusted_reads
from console.playbooks.dry_run.run import LookupWaitsError, play
from console.playbooks.page_state import pack, unpack
from console.playbooks.texts import Text, find_text
from console.playbooks.views.permissions import carries_its_work, refusal
from turns.core.playbook.model import Playbook
from turns.core.reasons.audit import AuditReason
from turns.pipeline.dry_run.conversation import DryRun, NothingWaitsError
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry
from turns.store.playbooks import playbook_of


@carries_its_work
@login_required
@permission_required("turns.chat", raise_exception=True)
@require_http_methods(["GET", "POST"])
def trial(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    text = find_text(name, ref)
    if text.save and not request.user.has_perm("turns.draft_playbook"):
        raise PermissionDenied
    playbook = text.checked.playbook if text.save else playbook_of(text.digest)
    if playbook is None:
        messages.error(request, _("This text cannot run until its mistakes are put right."))
        return redirect("playbooks:text", name, ref)
    return _act(request, text, playbook) if request.method == "POST" else trial_page(request, text, playbook)


def trial_page(request: HttpRequest, text: Text, playbook: Playbook) -> HttpResponse:
    begun = Trial(pretends_lookups=request.GET.get("lookups") == "pretended")
    reads = {name for name, tool in playbook.tools.items() if tool.effect == "read"}
    real = _real_reads(request, begun, playbook)
    context = {
        "name": text.name,
        "examples": things_to_try(playbook),
        "may_look_up": may_look_up(request.user),
        "real": real,
        "pretended": sorted(reads - real),
    }
    return render(request, "playbooks/trial.html", context | _context(request, text, playbook, begun))


def things_to_try(playbook: Playbook) -> tuple[str, ...]:
    examples = tuple(text for task in playbook.tasks.values() for text in task.examples[:1])
    return hints.for_playbook(playbook.name) or examples[:6]


def _act(request: HttpRequest, text: Text, playbook: Playbook) -> HttpResponse:
    before = unpack(request, text, Trial)
    if before is None:
        return refusal(_("This trial has lapsed. Start again."), 409)
    real = _real_reads(request, before, playbook)
    try:
        after, called = play(before, act_in(request.POST, playbook), playbook, site_ports(), real)
    except ValidationError as error:
        return refusal(" ".join(error.messages), 400)
    except LookupWaitsError:
        return refusal(_("Answer the lookup first."), 409)
    except NothingWaitsError:
        return refusal(_("That is no longer waiting."), 409)
    if called:
        # A trial leaves no conversation, so only this says who read customers' records through it.
        detail = AuditReason.DRY_RUN(text=text.ref, tools=", ".join(sorted(called)))
        audit(operator_of(request.user), AuditEntry.Act.REVEAL, text.name, detail=detail)
    response = render(request, "playbooks/trial/news.html", _context(request, text, playbook, after))
    return trigger_client_event(response, CHANGED)


def _real_reads(request: HttpRequest, trial: Trial, playbook: Playbook) -> frozenset[str]:
    return (
        trusted_reads(playbook) if may_look_up(request.user) and not trial.pretends_lookups else frozenset()
    )


def _context(request: HttpRequest, text: Text, playbook: Playbook, trial: Trial) -> dict[str, object]:
    scene = Scene(trial, DryRun(playbook, site_ports(), trial.memory), text.source)
    return {"text": text, "trial": trial, "scene": scene, "carried": pack(request, text, trial)}
