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
from console.playbooks.dry_run.actions import DryRunState
from console.playbooks.dry_run.display import DryRunDisplay
from console.playbooks.dry_run.forms import parse_action
from console.playbooks.dry_run.lookups import may_look_up, trusted_reads
from console.playbooks.dry_run.run import LookupPendingError, apply_action
from console.playbooks.page_state import pack, unpack
from console.playbooks.texts import Text, find_text
from console.playbooks.views.permissions import allow_page_state, refusal
from turns.core.playbook.model import Playbook
from turns.core.reasons.audit import AuditReason
from turns.pipeline.dry_run.conversation import DryRun, NothingPendingError
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store.audit_log import audit
from turns.store.models import AuditEntry
from turns.store.playbooks import playbook_of


@allow_page_state
@login_required
@permission_required("turns.chat", raise_exception=True)
@require_http_methods(["GET", "POST"])
def dry_run_view(request: HttpRequest, name: str, ref: str) -> HttpResponse:
    text = find_text(name, ref)
    if text.save and not request.user.has_perm("turns.draft_playbook"):
        raise PermissionDenied
    playbook = text.checked.playbook if text.save else playbook_of(text.digest)
    if playbook is None:
        messages.error(request, _("This text cannot run until its mistakes are fixed."))
        return redirect("playbooks:text", name, ref)
    return (
        _act(request, text, playbook) if request.method == "POST" else dry_run_page(request, text, playbook)
    )


def dry_run_page(request: HttpRequest, text: Text, playbook: Playbook) -> HttpResponse:
    begun = DryRunState(simulates_lookups=request.GET.get("lookups") == "simulated")
    reads = {name for name, tool in playbook.tools.items() if tool.effect == "read"}
    real = _real_reads(request, begun, playbook)
    context = {
        "name": text.name,
        "examples": things_to_try(playbook),
        "may_look_up": may_look_up(request.user),
        "real": real,
        "simulated": sorted(reads - real),
    }
    return render(request, "playbooks/dry_run.html", context | _context(request, text, playbook, begun))


def things_to_try(playbook: Playbook) -> tuple[str, ...]:
    examples = tuple(text for task in playbook.tasks.values() for text in task.examples[:1])
    return hints.for_playbook(playbook.name) or examples[:6]


def _act(request: HttpRequest, text: Text, playbook: Playbook) -> HttpResponse:
    before = unpack(request, text, DryRunState)
    if before is None:
        return refusal(_("This dry run has expired. Start again."), 409)
    real = _real_reads(request, before, playbook)
    try:
        after, called = apply_action(
            before, parse_action(request.POST, playbook), playbook, site_ports(), real
        )
    except ValidationError as error:
        return refusal(" ".join(error.messages), 400)
    except LookupPendingError:
        return refusal(_("Answer the lookup first."), 409)
    except NothingPendingError:
        return refusal(_("That is no longer waiting."), 409)
    if called:
        # A dry run stores no conversation, so this is the only record of who read customer data.
        detail = AuditReason.DRY_RUN(text=text.ref, tools=", ".join(sorted(called)))
        audit(operator_of(request.user), AuditEntry.Act.REVEAL, text.name, detail=detail)
    response = render(request, "playbooks/dry_run/update.html", _context(request, text, playbook, after))
    return trigger_client_event(response, CHANGED)


def _real_reads(request: HttpRequest, dry_run: DryRunState, playbook: Playbook) -> frozenset[str]:
    return (
        trusted_reads(playbook)
        if may_look_up(request.user) and not dry_run.simulates_lookups
        else frozenset()
    )


def _context(request: HttpRequest, text: Text, playbook: Playbook, dry_run: DryRunState) -> dict[str, object]:
    display = DryRunDisplay(dry_run, DryRun(playbook, site_ports(), dry_run.memory), text.source)
    return {"text": text, "dry_run": dry_run, "display": display, "page_state": pack(request, text, dry_run)}
