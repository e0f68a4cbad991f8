from copy import copy
from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from traces.cases import kept_cases
from traces.cases.export import make_case
from traces.cases.loader import CaseError, parse_case
from traces.cases.model import Case
from traces.cases.run import run_sources
from traces.models import KeptCase
from traces.replay.recording import UnreadableError
from turns.core.contracts.base import digest
from turns.core.playbook.document import plain_text
from turns.core.reasons.audit import AuditReason
from turns.pipeline.submit import operator_of
from turns.store import playbooks
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Input, PlaybookVersion

_FILE = "case"


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@permission_required("turns.draft_playbook", raise_exception=True)
def make(request: HttpRequest, turn_id: str) -> HttpResponse:
    first = Input.objects.filter(turn=turn_id).select_related("conversation").first()
    if first is None:
        raise Http404
    editor = _Editor(request, first.conversation.playbook, first.conversation_id, turn=turn_id)
    if request.method == "POST":
        return editor.handle_post()
    try:
        return editor.page(make_case(first.conversation_id, turn_id).source)
    except UnreadableError:
        messages.warning(request, _("This turn has no complete record yet, so no case can be made of it."))
        return redirect("traces:turn", turn_id)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@permission_required("turns.draft_playbook", raise_exception=True)
def kept(request: HttpRequest, case_id: int) -> HttpResponse:
    row = get_object_or_404(KeptCase, id=case_id)
    editor = _Editor(request, row.playbook, row=row)
    return editor.handle_post() if request.method == "POST" else editor.page(row.source)


@require_POST
@login_required
@permission_required("turns.draft_playbook", raise_exception=True)
def remove(request: HttpRequest, case_id: int) -> HttpResponse:
    row = get_object_or_404(KeptCase, id=case_id)
    audit(
        operator_of(request.user),
        AuditEntry.Act.CASE,
        row.playbook,
        detail=AuditReason.CASE_REMOVED(number=row.id),
    )
    row.delete()
    messages.success(request, _("The case is removed."))
    return _redirect_to_list(row.playbook)


@require_safe
@login_required
@permission_required("turns.draft_playbook", raise_exception=True)
def case_list(request: HttpRequest) -> HttpResponse:
    names = playbooks.active_names()
    name = request.GET.get("playbook") or next(iter(names), "")
    if names and name not in names:
        raise Http404
    rows = list(KeptCase.objects.filter(playbook=name).order_by("name"))
    context: dict[str, object] = {"names": names, "name": name}
    if rows:
        version = playbooks.active(name)
        report = run_sources({row.name: row.source for row in rows}, version.playbook)
        context |= {
            "version": version,
            "report": report,
            "rows": list(zip(rows, report.results, strict=True)),
        }
    return render(request, "cases/list.html", context)


def _redirect_to_list(playbook: str) -> HttpResponse:
    return redirect(reverse("cases:list", query={"playbook": playbook}))


class _Editor:
    """Edits a new or kept case, and shows its result under the active version."""

    def __init__(
        self,
        request: HttpRequest,
        playbook: str,
        conversation: str = "",
        turn: str = "",
        row: KeptCase | None = None,
    ) -> None:
        self.request, self.playbook, self.conversation = request, playbook, conversation
        self.turn, self.row = turn, row
        self.revision = digest(row.source) if row else ""

    def page(self, source: str, refusal: str = "", status: int = 200) -> HttpResponse:
        is_active = self.playbook in playbooks.active_names()
        # A drill's playbook is deactivated once it has run.
        versions = PlaybookVersion.objects.filter(name=self.playbook)
        version = playbooks.active(self.playbook) if is_active else versions.latest("number")
        context = {
            "is_active": is_active,
            "revision": self.revision,
            "shows_saved": status == HTTPStatus.CONFLICT,
            "source": source,
            "result": run_sources({_FILE: source}, version.playbook).results[0],
            "version": version,
            "refusal": refusal,
            "turn": self.turn,
            "row": self.row,
        }
        return render(self.request, "cases/edit.html", context, status=status)

    def handle_post(self) -> HttpResponse:
        source, action = plain_text(self.request.POST.get("source", "")), self.request.POST.get("action")
        self.revision = self.request.POST.get("revision", "")
        try:
            case = parse_case(source, _FILE).case
        except CaseError:
            return self.page(source, status=400)
        if action == "download":
            name = f"{slugify(case.name, allow_unicode=True)[:80] or 'case'}.yaml"
            headers = {"Content-Disposition": content_disposition_header(True, name)}
            return HttpResponse(source, content_type="application/yaml; charset=utf-8", headers=headers)
        return self._keep(case, source) if action == "keep" else self.page(source)

    def _keep(self, case: Case, source: str) -> HttpResponse:
        row, by = copy(self.row) or KeptCase(playbook=self.playbook), self.request.user.get_username()
        try:
            kept_cases.keep(row, case, source, by, self.conversation, self.revision)
        except kept_cases.ChangedMeanwhileError as error:
            self.row = get_object_or_404(KeptCase, id=row.id)
            self.revision = digest(self.row.source)
            return self.page(source, str(error), status=HTTPStatus.CONFLICT)
        except kept_cases.NotKeptError as error:
            return self.page(source, str(error), status=400)
        self._audit(AuditReason.CASE_KEPT(number=row.id))
        messages.success(
            self.request, _("The case is kept. It runs before each activation of this playbook.")
        )
        return _redirect_to_list(self.playbook)

    def _audit(self, detail: str) -> None:
        audit(operator_of(self.request.user), AuditEntry.Act.CASE, self.playbook, self.conversation, detail)
